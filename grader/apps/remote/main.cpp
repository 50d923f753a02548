// strand-remote: the part of `strand` that talks to a course's server. It is a program of its own,
// so that a student's first build need not wait for it.
//
//     strand-remote check|bench|submit|login|update COURSE FOLDER [KEY=VALUE]...
//
// The files to send lie in FOLDER/files. It leaves report.json or bundle.zip in FOLDER.
#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <termios.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "grader/apps/remote/connection.hpp"
#include "grader/apps/server/limits.hpp"
#include "grader/core/course/sources.hpp"
#include "grader/core/report/json.hpp"
#include "grader/core/report/terminal.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/progress.hpp"
#include "grader/support/sha256.hpp"
#include "grader/support/shell_words.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand::remote {
namespace {

using Json = nlohmann::json;

constexpr double first_patience = 8;
/// Long enough for a server to be restarted, or a laptop to change networks.
constexpr double waiting_patience = 120;

struct Errand {
    std::string command;
    Course course;
    fs::path folder;
    Arguments options;

    [[nodiscard]] Arguments all(const std::string& key) const {
        Arguments values;
        for (const std::string& option : options) {
            if (option.starts_with(key + "=")) {
                values.push_back(option.substr(key.size() + 1));
            }
        }
        return values;
    }

    [[nodiscard]] std::string one(const std::string& key) const {
        const Arguments values = all(key);
        return values.empty() ? "" : values[0];
    }
};

Json read_answer(const fs::path& file) {
    Json answer = Json::parse(read_file(file), nullptr, false);
    if (!answer.is_object()) {
        throw MachineError(
            "the answer is not that of a Strand server. Check the address, and whether your "
            "network wants you to sign in first.");
    }
    return answer;
}

FileSet files_to_send(const Errand& errand, std::size_t most_bytes) {
    const fs::path top = errand.folder / "files";
    FileSet files;
    std::size_t bytes = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(top)) {
        if (entry.is_regular_file()) {
            files[as_utf8(entry.path().lexically_relative(top))] = read_file(entry);
            bytes += entry.file_size();
        }
    }
    if (bytes > most_bytes || files.size() > server::most_files_sent) {
        throw InputError(
            fmt::format("nothing was sent: this is {} with {}, and the server takes {} files with "
                        "{} MiB. Leave "
                        "out data, and make pictures smaller.",
                        counted(files.size(), "file"), counted(bytes, "byte"),
                        server::most_files_sent, most_bytes / server::mebibyte));
    }
    return files;
}

/// A line of JSON with the `fields`, and then the files as they are.
std::string upload_of(const Errand& errand, const FileSet& files, Json fields = {}) {
    std::string contents;
    fields["assignment"] = errand.one("assignment");
    for (const auto& [path, bytes] : files) {
        fields["files"].push_back(Json::array({path.string(), bytes.size()}));
        contents += bytes;
    }
    return fields.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n" + contents;
}

bool is_unfinished(const Json& job) {
    return job.at("state") == "waiting" || job.at("state") == "running";
}

void show_standing(const Json& job) {
    const int seconds = job.at("seconds_left");
    const std::string wait = seconds < 90 ? fmt::format("about {} s", (seconds + 4) / 5 * 5)
                                          : fmt::format("about {} min", (seconds + 30) / 60);
    progress(job.contains("message") ? printable(job.value("message", ""))
             : job.contains("place")
                 ? fmt::format("number {} in the queue; report in {}", job.value("place", 1), wait)
                 : "running on the server; report in " + wait);
}

Json await_end(Connection& connection, Json job) {
    const Terminal log(STDERR_FILENO);
    const std::string path = "/api/jobs/" + job.at("job").dump();
    if (!is_unfinished(job)) {
        log.print(
            "Nothing has changed, so this is the server's earlier report. Any edit gets a new "
            "one.\n");
        return job;
    }
    log.print(
        "{} job {}{}.\n", job.value("is_new", true) ? "Sent as" : "Picked up", job.at("job").dump(),
        job.contains("place") ? fmt::format(", number {} in the queue; the likely wait is {} s",
                                            job.value("place", 1), job.value("seconds_left", 0))
                              : "");
    const char* const comfort = "The job stays on the server, and the same command picks it up.";
    try {
        while (is_unfinished(job)) {
            show_standing(job);
            pause_for(job.at("ask_again_seconds"));
            job = read_answer(connection.request(path, "", waiting_patience));
        }
    } catch (const Interrupted&) {
        log.print("\n{}\n", comfort);
        throw;
    } catch (const MachineError& error) {
        throw MachineError(fmt::format("{}\n{}", error.what(), comfort));
    }
    return job;
}

/// Makes the report speak of the files, and the commands, of this machine.
void bring_home(const Errand& errand, const Json& job, Report& report) {
    const std::string label = printable(errand.one("label"));
    for (Measurement& row : report.benchmarks) {
        row.solution = row.solution == report.provenance.solution ? label : row.solution;
    }
    report.provenance.solution = label;
    for (CaseResult& result : report.cases) {
        std::string saved;
        if (!result.example) {
            continue;
        }
        result.example->replay = errand.one("command") + " --case " + quoted_for_shell(result.name);
        if (absl::Base64Unescape(job.value("saved_case", ""), &saved) && !saved.empty()) {
            const fs::path name = fs::path("failures") / (sha256(saved).substr(0, 8) + ".case");
            write_files({{name, saved}}, cache_directory());
            result.example->replay =
                errand.one("command") + " --replay " + as_argument(cache_directory() / name);
        }
    }
    if (report.provenance.version != errand.one("version")) {
        report.notes.push_back(fmt::format(
            "The server has version {} of the assignment, and your copy has {}. `make update` "
            "fetches what the staff have released.",
            report.provenance.version, errand.one("version")));
    }
}

void fetch_report(const Errand& errand) {
    Connection connection(find_account(errand.course));
    const std::string body = upload_of(errand, files_to_send(errand, server::most_check_bytes),
                                       {{"kind", errand.command},
                                        {"main", as_utf8(errand.one("main"))},
                                        {"backend", errand.one("backend")},
                                        {"timing", errand.one("timing") != "no"},
                                        {"cases", errand.all("case")},
                                        {"rungs", errand.all("rung")}});
    progress("sending to the server");
    const Json job =
        await_end(connection, read_answer(connection.request("/api/jobs", body, first_patience)));
    if (!job.contains("report")) {
        if (job.at("state") == "failed") {
            throw MachineError(job.value("message", ""));
        }
        throw InputError(job.value("message", ""));
    }
    std::optional<Report> report = report_from_json(job.at("report").dump(), "the server's report");
    if (!report) {
        throw MachineError("the server's report cannot be read. Run `make update`, and try again.");
    }
    bring_home(errand, job, *report);
    write_file(errand.folder / "report.json", to_json_text(*report));
}

void hand_in(const Errand& errand) {
    Connection connection(find_account(errand.course));
    const FileSet files = files_to_send(errand, server::most_hand_in_bytes);
    progress("handing in");
    Json receipt;
    try {
        receipt = read_answer(
            connection.request("/api/hand-ins", upload_of(errand, files), 2 * first_patience));
        if (receipt.value("sha256", "") != sha256(fingerprint(files))) {
            throw MachineError("the server's receipt is for other files than were sent.");
        }
    } catch (const MachineError& error) {
        throw MachineError(fmt::format(
            "{}\nYou have no receipt, so do not count this as handed in. Run the same command "
            "again. Near a deadline, also run it without --remote, and mail the staff that zip.",
            error.what()));
    }
    const auto field = [&](const char* key) { return printable(receipt.value(key, "")); };
    const Terminal terminal;
    terminal.print("{} {} as {}:\n",
                   receipt.value("is_new", true) ? "Handed in" : "You had already handed in this",
                   field("assignment"), field("id"));
    for (const auto& [path, contents] : files) {
        terminal.print("  {} ({})\n", printable(path.string()), counted(contents.size(), "byte"));
    }
    terminal.print("Receipt {}\n  time     {} ({})\n  SHA-256  {}\n", receipt.at("receipt").dump(),
                   field("time"), field("local_time"), field("sha256"));
    if (receipt.contains("was_due")) {
        terminal.print("warning: the deadline was {}, unless you have an extension.\n",
                       field("was_due"));
    }
    terminal.print(
        receipt.value("is_marked", true)
            ? "Your last hand-in is the one that is marked. This did not check it: `make "
              "check REMOTE=1` does.\n"
            : "You are staff, so this will not be marked.\n");
}

std::string ask_for_token(const std::string& address) {
    termios usual = {};
    const bool is_terminal = ::tcgetattr(STDIN_FILENO, &usual) == 0;
    if (is_terminal) {
        termios quiet = usual;
        quiet.c_lflag &= ~static_cast<tcflag_t>(ECHO);
        checked(::tcsetattr(STDIN_FILENO, TCSANOW, &quiet), "hide what is typed");
        std::cerr << "Paste your token for " << address << " (it is not shown): ";
    }
    std::string token;
    std::getline(std::cin, token);
    if (is_terminal) {
        checked(::tcsetattr(STDIN_FILENO, TCSANOW, &usual), "show what is typed");
        std::cerr << '\n';
    }
    throw_if_interrupted();
    return token;
}

void log_in(const Errand& errand) {
    const std::string typed = errand.one("address");
    const std::string address =
        typed.empty() ? find_address(errand.course) : checked_address(typed);
    if (address.empty()) {
        throw InputError(
            "this copy of the course knows of no server. Name it: strand login "
            "https://ITS.ADDRESS");
    }
    const std::optional<std::string> given = environment_variable("STRAND_TOKEN");
    const Account account = {address, checked_token(given ? *given : ask_for_token(address))};
    Connection connection(account);
    const Json me = read_answer(connection.request("/api/me", "", first_patience));
    remember(account);
    Terminal().print(
        "Logged in to {} as {}. The same token opens your reports there in a browser.\n", address,
        printable(me.value("id", "")));
    if (const std::string used = find_address(errand.course); used != address) {
        Terminal().print(
            "warning: this copy of the course uses {} instead, unless you set "
            "STRAND_SERVER={}.\n",
            used, address);
    }
}

void fetch_bundle(const Errand& errand) {
    if (find_address(errand.course).empty()) {
        throw InputError(
            "this copy of the course knows of no server to update from. Name the bundle that you "
            "were given: make update BUNDLE=strand.zip");
    }
    Connection connection(find_account(errand.course));
    progress("fetching the bundle");
    fs::copy_file(connection.request("/api/bundle", "", first_patience),
                  errand.folder / "bundle.zip");
}

void run_errand(const Arguments& arguments) {
    if (arguments.size() < 3) {
        throw InputError("this program is started by `strand`.");
    }
    const Errand errand = {arguments[0],
                           Course(arguments[1], technologies()),
                           arguments[2],
                           {arguments.begin() + 3, arguments.end()}};
    const auto action = errand.command == "submit"   ? hand_in
                        : errand.command == "login"  ? log_in
                        : errand.command == "update" ? fetch_bundle
                                                     : fetch_report;
    action(errand);
}

}  // namespace
}  // namespace strand::remote

int main(int count, char** arguments) {
    using namespace strand;
    try {
        catch_interrupts();
        checked(::prctl(PR_SET_PDEATHSIG, SIGTERM), "tie this program to strand");
        const ProgressDisplay display;
        remote::run_errand({arguments + 1, arguments + count});
        return 0;
    } catch (const Interrupted& interruption) {
        return 128 + interruption.signal;
    } catch (const std::exception& error) {
        std::cerr << "strand: " << printable(error.what()) << '\n';
        return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 3;
    }
}
