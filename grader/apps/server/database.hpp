/// \file
/// SQLite, for several threads.
#pragma once

#include <atomic>
#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <variant>
#include <vector>

#include "grader/support/files.hpp"

struct sqlite3;

namespace strand::server {

/// A value for a statement, or from one. Null reads as 0, or as empty text.
class Value {
public:
    Value() = default;
    Value(std::integral auto number) : value_(static_cast<std::int64_t>(number)) {}
    Value(double number) : value_(number) {}
    Value(std::string text) : value_(std::move(text)) {}
    Value(const char* text) : value_(std::string(text)) {}
    template <class T>
    Value(const std::optional<T>& value) : Value(value ? Value(*value) : Value()) {}

    [[nodiscard]] bool is_null() const { return value_.index() == 0; }
    [[nodiscard]] std::int64_t integer() const {
        return is_null() ? 0 : std::get<std::int64_t>(value_);
    }
    [[nodiscard]] bool flag() const { return integer() != 0; }
    [[nodiscard]] double real() const { return real_if_any().value_or(0); }
    [[nodiscard]] std::optional<double> real_if_any() const {
        return is_null() ? std::nullopt : std::optional(std::get<double>(value_));
    }
    [[nodiscard]] std::string text() const {
        return is_null() ? "" : std::get<std::string>(value_);
    }

private:
    friend class Database;
    std::variant<std::monostate, std::int64_t, double, std::string> value_;
};

using Values = std::vector<Value>;

/// All members throw MachineError, and a failed one has changed nothing.
class Database {
public:
    /// Makes the file if it is not there.
    explicit Database(const fs::path& file);

    /// One statement, with `values` in the places of its question marks. Returns its rows.
    /// Outside a transaction, a SELECT waits for no write, however slow the disk is.
    std::vector<Values> query(const std::string& sql, const Values& values = {});
    /// The first value of its first row; null if it has none.
    Value one(const std::string& sql, const Values& values = {});
    /// Several statements.
    void execute(const std::string& sql);

    /// All of the changes that `work` makes are on the disk when this returns, or else none.
    /// Other writers wait meanwhile. One within another is a part of that.
    void transaction(const std::function<void()>& work);

private:
    struct Connection {
        explicit Connection(const fs::path& file);
        void check(int status) const;

        std::string name;
        std::recursive_mutex mutex;
        std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle;
    };

    Connection writer_;
    Connection reader_;
    std::atomic<std::thread::id> in_transaction_;
};

}  // namespace strand::server
