// `strand enrol`, `token`, `backup` and `serve`, and the command that a server's jobs run.
#include <sys/stat.h>

#include <map>
#include <set>

#include "grader/apps/classroom/roster.hpp"
#include "grader/apps/cli/commands.hpp"
#include "grader/apps/server/order.hpp"
#include "grader/apps/server/store.hpp"
#include "grader/support/locations.hpp"

namespace strand::cli {
namespace {

using server::Person;
using server::Store;

struct DataRequest {
    std::string data;
    std::string output;

    void declare(CLI::App& command) {
        add_value(command, "--data DIR", data, "The server's data folder")->required();
    }
};

struct EnrolRequest : DataRequest {
    std::string roster;
    bool staff = false;
};

struct TokenRequest : DataRequest {
    std::string action;
    std::string id;
};

struct ServeRequest : DataRequest {
    std::string listen = "127.0.0.1:8080";
    std::string certificate;
    std::string key;
    std::vector<std::string> gpus;
    bool slurm = false;
};

std::string token_row(const Person& person, const std::string& token) {
    return fmt::format("{},{},{}\n", classroom::csv_text(person.id), token,
                       classroom::csv_text(person.name));
}

/// The tokens in an earlier run's file exist nowhere else, so those that still work are kept.
std::string rows_worth_keeping(const fs::path& file, Store& store) {
    std::string rows;
    if (!fs::is_regular_file(file) || fs::is_empty(file)) {
        return rows;
    }
    const classroom::Sheet sheet(
        file, [](const classroom::Row& row) { return row.column({"token"}).has_value(); },
        "'id' and 'token', or else --out must name a new file");
    for (const classroom::Row& row : sheet.rows()) {
        const std::string token = row.at(sheet.header().column({"token"}));
        if (const std::optional<Person> person = store.person_with_token(token)) {
            rows += token_row(*person, token);
        }
    }
    return rows;
}

/// By a row's id, the place in `known` of each who is enrolled already. A spreadsheet may have
/// turned 007 into 7 since, unless the list has both.
std::map<std::string, std::size_t> find_enrolled(const std::vector<Person>& known,
                                                 const classroom::Roster& roster) {
    classroom::IdIndex index;
    for (std::size_t row = 0; row < roster.students().size(); ++row) {
        index.add(roster.students()[row].id, row);
    }
    std::map<std::string, std::size_t> places;
    for (std::size_t place = 0; place < known.size(); ++place) {
        if (const std::optional<std::size_t> row = index.find(known[place].id)) {
            const std::string& id = roster.students()[*row].id;
            if (id == known[place].id || !places.contains(id)) {
                places[id] = place;
            }
        }
    }
    return places;
}

int enrol_command(const EnrolRequest& request) {
    const classroom::Roster roster(request.roster);
    ::umask(S_IRWXG | S_IRWXO);
    Store::found(request.data);
    Store store(request.data);
    std::string text = "id,token,name\n" + rows_worth_keeping(request.output, store);
    OutputFile output(request.output);

    const std::vector<Person> known = store.people();
    const std::map<std::string, std::size_t> places = find_enrolled(known, roster);
    std::size_t added = 0;
    std::set<std::size_t> listed;
    store.database().transaction([&] {
        for (const classroom::Enrolment& student : roster.students()) {
            if (!places.contains(student.id)) {
                const Person person = {store.enrol(student.id, student.name, request.staff),
                                       student.id, student.name};
                text += token_row(person, store.replace_token(person.number));
                ++added;
                continue;
            }
            const Person& person = known[places.at(student.id)];
            if (person.is_staff != request.staff) {
                throw InputError(fmt::format(
                    "{} is enrolled as {}, so nobody was added. Take that row out of {}.",
                    person.id, person.is_staff ? "staff" : "a student", request.roster));
            }
            store.rename(person.number, student.name.empty() ? person.name : student.name);
            listed.insert(places.at(student.id));
        }
        // Before the commit, so that a full disk enrols nobody whose token is lost.
        output.write(text);
    });
    output.commit();

    const Terminal log(output.path().empty() ? STDERR_FILENO : STDOUT_FILENO);
    log.print("Enrolled {}. The tokens are in {}, and nowhere else: give each person their own.\n",
              counted(added, request.staff ? "staff member" : "student"), request.output);
    if (!listed.empty()) {
        log.print(
            "{} had been enrolled before, and nothing changes for them. `strand token replace "
            "ID` gives a new token.\n",
            with_commas(listed.size()));
    }
    for (std::size_t place = 0; place < known.size(); ++place) {
        if (!listed.contains(place) && known[place].has_token &&
            known[place].is_staff == request.staff) {
            log.print("{} is not in this list, and keeps a token until `strand token revoke`.\n",
                      known[place].id);
        }
    }
    return 0;
}

int token_command(const TokenRequest& request) {
    Store store(request.data);
    const std::optional<Person> person = store.person_with_id(request.id);
    if (!person) {
        throw InputError(fmt::format("nobody is enrolled with the id '{}'.", request.id));
    }
    if (request.action == "revoke") {
        store.revoke_token(person->number);
        Terminal().print("The token of {} works no more. Their work stays.\n", person->id);
    } else {
        Terminal().print(store.replace_token(person->number) + "\n");
    }
    return 0;
}

int backup_command(const DataRequest& request) {
    Store(request.data).back_up(request.output);
    Terminal().print("wrote {}, which `strand serve` and `strand grade` take as it is.\n",
                     request.output);
    return 0;
}

int serve_command(const ServeRequest& request) {
    Arguments arguments = Arguments{helper_program("strand-server"),
                                    this_course().root(),
                                    request.data,
                                    request.listen,
                                    request.certificate,
                                    request.key,
                                    request.slurm ? "slurm" : "local"} +
                          request.gpus;
    std::vector<char*> words(arguments.size() + 1, nullptr);
    std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
    return checked(::execv(words[0], words.data()), "start " + arguments[0]);
}

int serve_job_command(const std::string& file) {
    server::perform_order(file);
    return 0;
}

}  // namespace

void add_server_commands(CommandLine& line) {
    auto [enrol, enrolment] =
        line.add("enrol", enrol_command, "Give each person of a list a token for the server",
                 "roster.csv --data server --out tokens.csv");
    enrol.add_option("ROSTER", enrolment.roster, "A CSV class list, as for grade")->required();
    enrolment.declare(enrol);
    add_value(enrol, "--out FILE", enrolment.output, "Where the new tokens go")->required();
    enrol.add_flag("--staff", enrolment.staff, "These people are staff, and see everything");

    auto [serve, serving] =
        line.add("serve", serve_command, "Check students' solutions on this machine",
                 "--data server --gpus 0,1");
    serving.declare(serve);
    add_value(serve, "--listen HOST:PORT", serving.listen, "By default " + serving.listen);
    add_value(serve, "--gpus LIST", serving.gpus, "Use these GPUs, as in 0,1; by default the first")
        ->delimiter(',');
    serve.add_flag("--slurm", serving.slurm, "Send the jobs to a Slurm cluster")
        ->excludes("--gpus");
    add_value(serve, "--certificate FILE", serving.certificate,
              "Speak TLS, with no proxy in front");
    add_value(serve, "--key FILE", serving.key, "The certificate's key")->needs("--certificate");
    serve.get_option("--certificate")->needs("--key");

    auto [token, change] = line.add("token", token_command, "Replace or revoke a person's token",
                                    "replace jdoe --data server");
    token.add_option("ACTION", change.action, "A new token is printed")
        ->check(CLI::IsMember({"replace", "revoke"}))
        ->required();
    token.add_option("ID", change.id, "Whose")->required();
    change.declare(token);

    auto [backup, copy] =
        line.add("backup", backup_command, "Copy a server's data, also while it runs",
                 "--data server --out backups/monday");
    copy.declare(backup);
    add_value(backup, "--out DIR", copy.output, "A new or empty folder")->required();

    auto [job, file] =
        line.add(server::order_command, serve_job_command, "A job of `strand serve`", "FILE");
    job.group("")->add_option("FILE", file)->required();
}

}  // namespace strand::cli
