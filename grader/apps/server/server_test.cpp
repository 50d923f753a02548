// The commands of students and staff, against the real server.
#include <sys/resource.h>

#include <csignal>
#include <random>

#include "grader/apps/server/test_server.hpp"
#include "grader/support/locations.hpp"

namespace strand::server {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class Serving : public ServerFixture {
protected:
    Serving() { write_file(solution, testing::wrong_solution()); }

    static std::string output_of(const Command& command, int status = 0) {
        const Completed result = run(command, {.seconds = 600});
        EXPECT_EQ(result.status, status) << result.output;
        return result.output;
    }

    [[nodiscard]] Command remote(const std::string& command, const Arguments& more = {}) const {
        return strand(Arguments{command, "sum", "--solution", "mine.cpp", "--remote"} + more, ann);
    }

    /// A certificate for 127.0.0.1 that signs itself.
    void make_certificate() const {
        output_of({{"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=test", "-addext",
                    "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate}});
    }

    [[nodiscard]] Command trusting(Command command) const {
        command.variables.push_back("CURL_CA_BUNDLE=" + certificate.string());
        return command;
    }

    const fs::path solution = work.path() / "mine.cpp";
    const fs::path certificate = work.path() / "fullchain.pem";
    const fs::path key = work.path() / "privkey.pem";
};

TEST_F(Serving, TakesAStudentFromTheRosterToAMark) {
    write_file(course / "course.toml", R"(format = 1
seed = "a secret"
late = { percent_per_day = 50 }
assignments.sum.due = 2001-01-01)");
    write_file(work.path() / "roster.csv", "Student ID;Name\r\n007;Dee\r\nann;Ann\r\n");
    const Command enrol = strand({"enrol", "roster.csv", "--data", data, "--out", "tokens.csv"});
    EXPECT_THAT(output_of(enrol),
                AllOf(HasSubstr("Enrolled 1 student"), HasSubstr("bo is not in")));
    const std::string listed = read_file(work.path() / "tokens.csv");
    output_of(enrol);
    EXPECT_EQ(read_file(work.path() / "tokens.csv"), listed);
    ASSERT_THAT(listed, ContainsRegex("^id,token,name\n007,strand_[0-9a-f]{48},Dee\n$"));

    start();
    Command check =
        strand({"check", "sum", "--solution", "mine.cpp", "--remote", "--json", "r.json"});
    EXPECT_THAT(output_of(check, 2), HasSubstr("not logged in"));
    Command login = strand({"login", url});
    login.arguments = Arguments{"sh", "-c", "sed -n 2p tokens.csv | cut -d, -f2 | \"$@\"", "sh"} +
                      login.arguments;
    EXPECT_THAT(output_of(login), HasSubstr("as 007"));
    std::ranges::replace(check.variables, "STRAND_SERVER=" + url, std::string("STRAND_SERVER="));

    EXPECT_THAT(
        output_of(check, 1),
        AllOf(HasSubstr("in the queue"), HasSubstr("sum: mine.cpp"), HasSubstr("smallest input"),
              HasSubstr("--solution mine.cpp --replay"), HasSubstr("20 / ")));
    EXPECT_THAT(read_file(work.path() / "r.json"),
                AllOf(Not(HasSubstr("/hidden-")), HasSubstr(R"("seed": "")")));
    EXPECT_THAT(output_of(check, 1), HasSubstr("earlier report"));
    EXPECT_THAT(output_of(remote("check", {"--case", "none"}), 2), HasSubstr("no case or stage"));

    const Command submit = strand({"submit", "sum", "--solution", "mine.cpp", "--remote"});
    const std::string receipt = output_of(submit);
    EXPECT_THAT(receipt, AllOf(ContainsRegex("SHA-256  [0-9a-f]{64}"), HasSubstr("deadline was")));
    EXPECT_THAT(output_of(submit), HasSubstr(receipt.substr(receipt.find("Receipt"))));

    output_of(strand({"backup", "--data", data, "--out", "copy"}));
    output_of(strand({"grade", "sum", "copy", "--out", "marks", "--no-timing"}));
    EXPECT_THAT(read_file(work.path() / "marks/students/007/report.json"),
                AllOf(HasSubstr("late, which costs 100 %"), HasSubstr("/hidden-")));
    output_of(strand({"token", "revoke", "007", "--data", data}));
    EXPECT_THAT(output_of(check, 2), HasSubstr("does not know this token"));
}

TEST_F(Serving, BenchmarksAndHidesARungThatIsBroken) {
    const fs::path manifest = course / "assignments/sum/assignment.toml";
    write_file(manifest,
               read_file(manifest) + "bench = [{ name = 'some', set = { count = 99 } }]\n");
    write_file(solution, testing::right_solution());
    start();
    EXPECT_THAT(output_of(remote("bench")),
                ContainsRegex("some [^\n]* mine.cpp.*some [^\n]* baseline"));
    write_file(course / "reference/sum/baseline.cpp", "the answer is here");
    EXPECT_THAT(output_of(remote("bench", {"--only", "some"}), 3),
                AllOf(HasSubstr("the staff can see why"), Not(HasSubstr("answer is"))));
    EXPECT_THAT(request("GET /staff", as(cy)).text, HasSubstr("does not build here"));
}

TEST_F(Serving, LosesNothingToKillsOrAFullDisk) {
    start();
    Process interrupted(remote("check", {"--no-timing"}));
    await_words(interrupted, "Sent as job 1");
    interrupted.stop();
    Process waiting(remote("check", {"--no-timing"}));
    await_words(waiting, "job 1");

    const auto hand_in = [&](int number) {
        return request("POST /api/hand-ins", as(cy),
                       R"({"assignment": "sum", "files": [["solution.cpp", 1]]})" +
                           fmt::format("\n{}", number))
            .status;
    };
    std::random_device random;
    for (int kill = 0; kill < 3; ++kill) {
        EXPECT_EQ(hand_in(kill), 200);
        ::usleep(random() % 300'000);
        checked(::kill(server_id, SIGKILL), "kill the server");
        server->wait();
        start();
    }
    // No file can grow, as on a full disk.
    rlimit usual = {};
    checked(::prlimit(server_id, RLIMIT_FSIZE, nullptr, &usual), "read a limit");
    const rlimit full = {0, usual.rlim_max};
    checked(::prlimit(server_id, RLIMIT_FSIZE, &full, nullptr), "set a limit");
    EXPECT_EQ(hand_in(8), 503);
    EXPECT_EQ(request("GET /api/jobs/1", as(ann)).status, 200);
    checked(::prlimit(server_id, RLIMIT_FSIZE, &usual, nullptr), "set a limit");
    EXPECT_EQ(hand_in(9), 200);

    waiting.wait();
    EXPECT_THAT(waiting.output(), HasSubstr("wrong-answer: 20 / 60"));
    EXPECT_EQ(store.versions_of(cy, true, 9).size(), 4);
}

TEST_F(Serving, SetsAFaultyMachineAsideAndKeepsItsJob) {
    // Once there is a file of this name, no sandbox starts.
    const fs::path fault = work.path() / "fault";
    const std::optional<fs::path> bubblewrap = find_program("bwrap");
    if (!bubblewrap ||
        !Sandbox(plain_plan(offer.assignment).admitted, {}).protection().bubblewrap) {
        GTEST_SKIP() << "The fault is made with bubblewrap, which does not work here.";
    }
    write_file(work.path() / "bwrap", fmt::format("#!/bin/sh\ntest ! -e '{}' && exec '{}' \"$@\"\n",
                                                  fault.string(), bubblewrap->string()));
    fs::permissions(work.path() / "bwrap", fs::perms::owner_all);
    variables = {"STRAND_SANDBOX=bubblewrap",
                 "PATH=" + work.path().string() + ":" + environment_variable("PATH").value_or("")};
    start();
    await_words(*server, "takes jobs");
    write_file(fault, "");
    Process waiting(remote("check", {"--no-timing"}));
    await_words(*server, "is set aside");
    EXPECT_EQ(request("GET /health").status, 503);
    fs::remove(fault);
    waiting.wait();
    EXPECT_THAT(waiting.output(), HasSubstr("wrong-answer: 20 / 60"));
    EXPECT_EQ(queue.entry(1).value_or(Entry()).attempts, 0);
}

TEST_F(Serving, RefusesToRunUnconfinedOrTwiceAndSpeaksTls) {
    Command serve = strand({"serve", "--data", data, "--listen", "127.0.0.1:0"});
    serve.variables.emplace_back("STRAND_SANDBOX=none");
    EXPECT_THAT(output_of(serve, 3), HasSubstr("no sandbox"));
    output_of(strand({"serve", "--data", course, "--listen", "127.0.0.1:0"}), 2);
    output_of(strand({"serve", "--data", data, "--listen", "8080"}), 2);
    make_certificate();
    start({"--certificate", certificate, "--key", key});
    EXPECT_THAT(output_of(strand({"serve", "--data", data, "--listen", "127.0.0.1:0"}), 2),
                HasSubstr("another server"));
    EXPECT_THAT(output_of(remote("submit"), 3), HasSubstr("no receipt"));
    EXPECT_THAT(output_of(trusting(strand({"update"}, ann)), 2), HasSubstr("no bundle"));
}

TEST_F(Serving, SendsATokenOnlyEncryptedAndToItsOwnServer) {
    // This curl sends nothing. It notes its arguments and its input, and fails for good.
    const fs::path calls = work.path() / "calls";
    write_file(work.path() / "curl", "#!/bin/sh\necho \"$@\" >calls; /bin/cat >headers; exit 60\n");
    fs::permissions(work.path() / "curl", fs::perms::owner_all);
    const fs::path frozen = testing::source_directory() / "grader/apps/cli/test_formats/1";
    fs::copy(frozen / "config", work.path(), fs::copy_options::recursive);
    write_files({{"targets/server.toml", read_file(frozen / "course/targets/server.toml")}},
                course);
    const auto submit_to = [&](const std::string& address, int status) {
        url = address;
        Command command = strand({"submit", "sum", "--solution", "mine.cpp", "--remote"});
        command.variables.push_back("PATH=" + work.path().string());
        return output_of(command, status);
    };
    EXPECT_THAT(submit_to("http://gpu.invalid", 2), HasSubstr("plain HTTP"));
    EXPECT_THAT(submit_to("http://127.0.0.1.invalid", 2), HasSubstr("plain HTTP"));
    EXPECT_THAT(submit_to("http://localhost:1@gpu.invalid", 2), HasSubstr("not a server's"));
    EXPECT_THAT(submit_to("https://other.invalid", 2), HasSubstr("not logged in"));
    EXPECT_FALSE(fs::exists(calls));
    for (const char* address : {"", " GPU.invalid/"}) {
        submit_to(address, 3);
        EXPECT_THAT(read_file(calls), AllOf(HasSubstr("https://gpu.invalid/api/hand-ins"),
                                            Not(HasSubstr("strand_example"))));
        EXPECT_THAT(read_file(work.path() / "headers"), HasSubstr("Bearer strand_example"));
    }
}

TEST_F(Serving, WorksBehindTheNginxThatIsShipped) {
    if (!find_program("nginx")) {
        GTEST_SKIP() << "nginx is not in PATH.";
    }
    // A port that was free a moment ago.
    start();
    const int outer_port = std::exchange(port, 0);
    server.reset();
    start();
    make_certificate();
    std::string site =
        read_file(testing::source_directory() / "grader/apps/server/deployment/nginx.conf");
    for (const auto& [shipped, own] : std::map<std::string, std::string>{
             {"listen 443", fmt::format("listen 127.0.0.1:{}", outer_port)},
             {"/etc/ssl/strand/fullchain.pem", certificate},
             {"/etc/ssl/strand/privkey.pem", key},
             {"http://127.0.0.1:8080", url}}) {
        site.replace(site.find(shipped), shipped.size(), own);
    }
    for (const char* use : {"client_body", "proxy", "fastcgi", "uwsgi", "scgi"}) {
        site += fmt::format("{}_temp_path .;\n", use);
    }
    write_file(work.path() / "nginx.conf",
               "daemon off; master_process off; pid nginx.pid; error_log stderr notice; events {}\n"
               "http { access_log access.log;\n" +
                   site + "}\n");
    Process nginx({{"nginx", "-p", work.path(), "-c", "nginx.conf"}});
    await_words(nginx, "event method");

    url = fmt::format("https://127.0.0.1:{}", outer_port);
    write_file(work.path() / "writeup.pdf", std::string(23 << 20, '\xff'));
    EXPECT_THAT(output_of(trusting(remote("submit"))), HasSubstr("Receipt 1"));
    EXPECT_THAT(output_of({{"curl", "--silent", "--include", "--noproxy", "*", "--cacert",
                            certificate, "--header", "Origin: " + url, "--data",
                            "token=" + tokens[ann], url + "/login"}}),
                ContainsRegex("strand_session=[0-9a-f]+;.*HttpOnly.*Secure"));
    EXPECT_THAT(read_file(work.path() / "access.log"),
                AllOf(HasSubstr("/api/hand-ins"), Not(HasSubstr("strand_"))));
}

TEST_F(Serving, GivesAReportThroughSlurmThoughANodeFails) {
    const fs::path cluster = testing::source_directory() / "grader/support/slurm/test_cluster.sh";
    if (const Completed probe = run({{cluster, "--possible"}}); !probe.succeeded()) {
        GTEST_SKIP() << probe.output;
    }
    write_file(course / "course.toml", R"(format = 1
server.jobs = 1
slurm = { partition = "marking", cpus = 1, options = ["--no-requeue"] })");
    url = "http://127.0.0.1:8080";  // The cluster has a network of its own.
    Command command = remote("check", {"--no-timing"});
    const std::string script =
        R"("$1" serve --data data --slurm & until curl -so /dev/null --noproxy '*' "$STRAND_SERVER"; do sleep 0.2; done
           "$@"; test $? = 1)";
    command.arguments = Arguments{cluster, "sh", "-c", script, "sh"} + command.arguments;
    EXPECT_THAT(output_of(command),
                AllOf(HasSubstr("wrong-answer: 20 / 60"), HasSubstr("JobState=NODE_FAIL")));
}

}  // namespace
}  // namespace strand::server
