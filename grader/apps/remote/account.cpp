#include "grader/apps/remote/account.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "grader/apps/release/bundle_record.hpp"
#include "grader/support/csv.hpp"
#include "grader/support/files.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/text.hpp"

namespace strand::remote {
namespace {

constexpr int logins_format = 1;

bool is_made_of(std::string_view text, std::string_view others) {
    return !text.empty() && std::ranges::all_of(text, [&](unsigned char one) {
        return std::isalnum(one) != 0 || others.find(static_cast<char>(one)) != others.npos;
    });
}

bool names_this_machine(const std::string& host_and_port) {
    const std::string host = host_and_port.substr(
        0, host_and_port.starts_with('[') ? host_and_port.find(']') + 1 : host_and_port.find(':'));
    in_addr number = {};
    return host == "localhost" || host == "[::1]" ||
           (::inet_pton(AF_INET, host.c_str(), &number) == 1 &&
            ntohl(number.s_addr) >> 24 == IN_LOOPBACKNET);
}

fs::path logins_file() {
    const auto settings = environment_variable("XDG_CONFIG_HOME");
    const auto home = environment_variable("HOME");
    if (!settings && !home) {
        return {};
    }
    return (settings ? fs::path(*settings) : fs::path(home.value_or("")) / ".config") / "strand" /
           "logins.toml";
}

/// The latest first.
std::vector<Account> stored_accounts() {
    std::vector<Account> accounts;
    if (std::error_code absent; fs::exists(logins_file(), absent)) {
        const TomlTable file(logins_file());
        file.require_format(logins_format);
        for (const TomlTable& login : file.tables("login")) {
            accounts.push_back({login.text("address"), login.text("token")});
        }
    }
    return accounts;
}

}  // namespace

std::string checked_address(std::string_view typed) {
    std::string address = csv::lower_case(trim(typed));
    address.erase(address.find_last_not_of('/') + 1);
    const std::size_t joint = address.find("://");
    const std::string scheme = joint == std::string::npos ? "" : address.substr(0, joint);
    const std::string host = address.substr(scheme.empty() ? 0 : joint + 3);
    // It is not repeated, since a token may have been typed in its place.
    if (!is_made_of(host, ".-:[]") || (!scheme.empty() && scheme != "http" && scheme != "https")) {
        throw InputError(
            "that is not a server's address. Write it as in https://gpu.example.edu, with no "
            "path.");
    }
    if (scheme == "http" && !names_this_machine(host)) {
        throw InputError(fmt::format(
            "{} is plain HTTP, on which anyone could read your token, so nothing was sent. Use "
            "https://{}.",
            address, host));
    }
    return fmt::format("{}://{}",
                       !scheme.empty()            ? scheme
                       : names_this_machine(host) ? "http"
                                                  : "https",
                       host);
}

std::string checked_token(std::string_view typed) {
    std::string token(csv::trim_cell(typed));
    std::erase_if(token, [](char one) { return one == '"' || one == '\''; });
    if (!is_made_of(token, "_-")) {
        throw InputError(
            "that is not a token. Yours is one word that starts with strand_, and comes from the "
            "staff.");
    }
    return token;
}

std::string find_address(const Course& course) {
    std::string address = environment_variable("STRAND_SERVER").value_or("");
    if (const fs::path file = course.root() / server_record; address.empty() && fs::exists(file)) {
        const TomlTable record(file);
        record.require_format(1);
        address = record.text("address");
    }
    address = address.empty() ? course.settings().server.text("address", "") : address;
    if (address.empty() && !stored_accounts().empty()) {
        address = stored_accounts()[0].address;
    }
    return address.empty() ? "" : checked_address(address);
}

Account find_account(const Course& course) {
    const std::string address = find_address(course);
    if (address.empty()) {
        throw InputError(
            "this copy of the course knows of no server. If the staff run one, log in to it once: "
            "strand login https://ITS.ADDRESS");
    }
    if (const auto token = environment_variable("STRAND_TOKEN")) {
        return {address, checked_token(*token)};
    }
    for (const Account& account : stored_accounts()) {
        if (account.address == address) {
            return {address, checked_token(account.token)};
        }
    }
    throw InputError(fmt::format(
        "you are not logged in to {}. Run `make login` or `strand login` once, with the token that "
        "the staff gave you.",
        address));
}

void remember(const Account& account) {
    const fs::path file = logins_file();
    if (file.empty()) {
        throw InputError("there is no folder to keep the token in. Set HOME, or use STRAND_TOKEN.");
    }
    std::vector<Account> accounts = stored_accounts();
    std::erase_if(accounts, [&](const Account& one) { return one.address == account.address; });
    accounts.insert(accounts.begin(), account);
    std::string text = fmt::format("format = {}\n", logins_format);
    for (const Account& one : accounts) {
        text += fmt::format("\n[[login]]\naddress = {:?}\ntoken = {:?}\n", one.address, one.token);
    }
    fs::create_directories(file.parent_path());
    fs::permissions(file.parent_path(), fs::perms::owner_all);
    write_file(file, text);
    fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
}

}  // namespace strand::remote
