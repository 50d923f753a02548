#include "grader/apps/server/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

namespace strand::server {
namespace {

Value column_of(sqlite3_stmt* statement, int column) {
    switch (::sqlite3_column_type(statement, column)) {
        case SQLITE_NULL:
            return {};
        case SQLITE_INTEGER:
            return ::sqlite3_column_int64(statement, column);
        case SQLITE_FLOAT:
            return ::sqlite3_column_double(statement, column);
        default:
            const auto* bytes = static_cast<const char*>(::sqlite3_column_blob(statement, column));
            return std::string(bytes, bytes + ::sqlite3_column_bytes(statement, column));
    }
}

}  // namespace

Database::Connection::Connection(const fs::path& file)
    : name(file.string()), handle(nullptr, ::sqlite3_close) {
    constexpr int milliseconds_for_other_commands = 20'000;
    sqlite3* opened = nullptr;
    const int status = ::sqlite3_open(name.c_str(), &opened);
    handle.reset(opened);
    check(status);
    check(::sqlite3_busy_timeout(opened, milliseconds_for_other_commands));
    // Sorting must work on a full disk.
    check(::sqlite3_exec(opened, "PRAGMA temp_store = MEMORY", nullptr, nullptr, nullptr));
}

void Database::Connection::check(int status) const {
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE) {
        throw MachineError(fmt::format("{}: {}.", name, ::sqlite3_errmsg(handle.get())));
    }
}

Database::Database(const fs::path& file) : writer_(file), reader_(file) {}

std::vector<Values> Database::query(const std::string& sql, const Values& values) {
    const bool only_reads =
        sql.starts_with("SELECT") && in_transaction_.load() != std::this_thread::get_id();
    Connection& connection = only_reads ? reader_ : writer_;
    const auto check = [&](int status) { connection.check(status); };
    const std::scoped_lock lock(connection.mutex);
    sqlite3_stmt* statement = nullptr;
    check(::sqlite3_prepare_v2(connection.handle.get(), sql.c_str(), -1, &statement, nullptr));
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(statement,
                                                                      ::sqlite3_finalize);
    int place = 0;
    for (const Value& value : values) {
        ++place;
        if (const auto* integer = std::get_if<std::int64_t>(&value.value_)) {
            check(::sqlite3_bind_int64(statement, place, *integer));
        } else if (const auto* real = std::get_if<double>(&value.value_)) {
            check(::sqlite3_bind_double(statement, place, *real));
        } else if (const auto* text = std::get_if<std::string>(&value.value_)) {
            check(::sqlite3_bind_text64(statement, place, text->data(), text->size(), SQLITE_STATIC,
                                        SQLITE_UTF8));
        }
    }
    std::vector<Values> rows;
    int status = 0;
    while ((status = ::sqlite3_step(statement)) == SQLITE_ROW) {
        Values& row = rows.emplace_back();
        for (int column = 0; column < ::sqlite3_column_count(statement); ++column) {
            row.push_back(column_of(statement, column));
        }
    }
    check(status);
    return rows;
}

Value Database::one(const std::string& sql, const Values& values) {
    std::vector<Values> rows = query(sql, values);
    return rows.empty() ? Value() : std::move(rows[0].at(0));
}

void Database::execute(const std::string& sql) {
    const std::scoped_lock lock(writer_.mutex);
    writer_.check(::sqlite3_exec(writer_.handle.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::transaction(const std::function<void()>& work) {
    const std::scoped_lock lock(writer_.mutex);
    const auto is_open = [&] { return ::sqlite3_get_autocommit(writer_.handle.get()) == 0; };
    if (is_open()) {
        work();
        return;
    }
    execute("BEGIN IMMEDIATE");
    in_transaction_ = std::this_thread::get_id();
    try {
        work();
        execute("COMMIT");
        in_transaction_ = std::thread::id();
    } catch (...) {
        in_transaction_ = std::thread::id();
        if (is_open()) {  // On a full disk, SQLite may have rolled back by itself.
            execute("ROLLBACK");
        }
        throw;
    }
}

}  // namespace strand::server
