// Who may do what, bad requests, and the pages in a browser. No job runs here.
#include <absl/strings/escaping.h>

#include <set>

#include "grader/apps/server/test_browser.hpp"
#include "grader/apps/server/test_server.hpp"
#include "grader/support/locations.hpp"

namespace strand::server {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* markup_as_text = "</pre><img id=planted src=x>";

/// Ann has job 1, of version 1, and two more. She is on the leaderboard.
class Routes : public ServerFixture {
protected:
    Routes() {
        answer(ann, "int first;\n", outcome_with({}, markup_as_text));
        answer(ann, "int first;\nint second;\n", outcome_with(6));
        answer(ann, fmt::format("int second;\n// {}\n", markup_as_text), outcome_with(1.5));
        store.database().query("UPDATE jobs SET time = time - (3 - number) * ?", {2 * day_seconds});
        store.keep(ann, upload_of("int last;\n"), true);
        store.set_listed(ann, true);
    }

    std::string cookie_of(Number person) {
        return "Cookie: strand_session=" + store.open_session(person) + "\r\n";
    }
};

TEST_F(Routes, AnswerNobodyAnotherStudentTheOwnerAndStaff) {
    struct Expected {
        std::string route;
        std::array<int, 4> statuses;
        std::string body = {};
    };
    const std::string upload = R"({"assignment": "sum", "files": [["solution.cpp", 0]]})";
    const std::vector<Expected> table = {
        {"GET /health", {200, 200, 200, 200}},
        {"GET /api/me", {401, 200, 200, 200}},
        {"GET /api/jobs/#", {401, 404, 200, 200}},
        {"GET /api/bundle", {401, 200, 200, 200}},
        {"GET /", {200, 200, 200, 200}},
        {"POST /login", {401, 401, 401, 401}, "token=wrong"},
        {"POST /logout", {401, 303, 303, 303}},
        {"GET /reports/#", {401, 404, 200, 200}},
        {"GET /versions/#", {401, 404, 200, 200}},
        {"GET /leaderboard", {401, 200, 200, 200}},
        {"POST /leaderboard", {401, 303, 303, 303}, "listed=yes"},
        {"GET /staff", {401, 403, 403, 200}},
        {"GET /staff/roster/#", {401, 403, 403, 200}},
        {"GET /staff/people/#", {401, 403, 403, 200}},
        {"POST /api/jobs", {401, 200, 200, 200}, upload},
        {"POST /api/hand-ins", {401, 200, 200, 200}, upload},
        {"POST /staff/regrade", {401, 403, 403, 303}, "assignment=sum"},
        {"POST /staff/people/#/replace-token", {401, 403, 403, 200}},
        {"POST /staff/people/#/revoke-token", {401, 403, 403, 303}}};
    write_file(store.bundle(), "a bundle");
    start();
    std::set<std::string> walked;
    for (auto [route, statuses, body] : table) {
        walked.insert(route);
        std::ranges::replace(route, '#', '1');
        const std::array<Number, 4> people = {0, bo, ann, cy};
        for (std::size_t i = 0; i < people.size(); ++i) {
            const bool was_replaced = people[i] == ann && route.ends_with("revoke-token");
            const Reply reply = request(route, as(people[i]), body);
            EXPECT_EQ(reply.status, was_replaced ? 401 : statuses.at(i)) << route << " " << i;
            EXPECT_TRUE(i >= 2 || !(mentions(reply.text, "Ann") || mentions(reply.text, "planted")))
                << route;
        }
    }
    const std::string listing = run({{helper_program("strand-server"), "routes"}}).output;
    const std::string manual =
        read_file(testing::source_directory() / "docs/instructors/server-reference.md");
    for (const std::string_view route : split(listing, '\n')) {
        EXPECT_EQ(walked.erase(std::string(route)), 1) << route;
        EXPECT_THAT(manual, HasSubstr(fmt::format("`{}`", route)));
    }
    EXPECT_THAT(walked, ::testing::IsEmpty());
    server->stop();
    EXPECT_THAT(server->output(), Not(HasSubstr("strand_")));
}

TEST_F(Routes, RefuseWhatIsLargeMalformedForgedSlowOrFrequent) {
    start({"--gpus", "no-such-card"});
    const Descriptor slow = connect();
    write_all(slow.get(), "GET /", 5);

    const auto with_file = [](const std::string& name) {
        return R"({"assignment": "sum", "files": [["solution.cpp", 0], [")" + name + R"(", 0]]})";
    };
    for (const std::string& body :
         {std::string("{"), std::string(20'000, '['), std::string(R"({"assignment": 1})"),
          std::string(R"({"assignment": "../sum"})"),
          std::string(R"({"assignment": "sum", "files": [["solution.cpp", 1]]})"),
          with_file("x") + "\nmore", with_file("solution.cpp"),
          std::string(R"({"assignment": "sum", "files": [["other.cpp", 0]]})"), with_file("../x"),
          with_file("/x"), with_file("a//b"), with_file("a/"), with_file("."),
          with_file("a\\u0000"), with_file("solution.cpp/x"), with_file(std::string(300, 'x'))}) {
        for (const char* route : {"POST /api/jobs", "POST /api/hand-ins"}) {
            EXPECT_EQ(request(route, as(bo), body).status, 400) << body.substr(0, 99);
        }
    }
    for (const std::string kind : {"check", "bench"}) {
        const std::string body = R"({"assignment": "sum", "files": [["solution.cpp", 0]], )"
                                 R"("cases": ["mistyped"], "kind": ")" +
                                 kind + "\"}";
        EXPECT_THAT(request("POST /api/jobs", as(bo), body).text, HasSubstr("sum has no "));
    }
    EXPECT_THAT(store.versions_of(bo, false, 1), ::testing::IsEmpty());
    const std::string head = "POST /api/hand-ins HTTP/1.1\r\nHost: server\r\n" + as(bo);
    EXPECT_EQ(send(head + "Content-Length: 99000000\r\n\r\n").status, 413);
    EXPECT_EQ(send(head + "Transfer-Encoding: chunked\r\n\r\n").status, 411);
    EXPECT_EQ(request("GET /api/jobs/99999999999999999999", as(bo)).status, 404);
    EXPECT_EQ(request("PUT /api/jobs", as(bo)).status, 405);
    EXPECT_EQ(request("GET /api/me", as(bo) + "X-Forwarded-Proto: http\r\n").status, 403);

    const std::string cookie = cookie_of(cy);
    const std::string revoke = "POST /staff/people/2/revoke-token";
    EXPECT_EQ(request(revoke, cookie, "key=guessed").status, 403);
    EXPECT_EQ(request("GET /api/me", cookie).status, 401);
    EXPECT_EQ(request("POST /login", "Origin: https://other\r\n", "token=" + tokens[bo]).status,
              403);

    // Each request may take a tenth of a second before this fails.
    int sent = 0;
    while (sent < 5000 && request("GET /api/me", as(bo)).status == 200) {
        ++sent;
    }
    EXPECT_LT(sent, 5000);
    EXPECT_EQ(request("GET /api/me", as(ann)).status, 200);
    EXPECT_EQ(reply_on(slow).status, 408);

    await_words(*server, "GPU no-such-card is set aside");
    EXPECT_THAT(request("GET /staff", cookie).text, HasSubstr("card set aside"));
}

/// With STRAND_SCREENSHOTS, pictures of the page go into that folder.
void expect_sound_page(Browser& browser, const std::string& name, const std::string& words) {
    EXPECT_THAT(browser.text(), HasSubstr(words)) << name;
    EXPECT_EQ(browser.evaluate("document.querySelectorAll('img, script, h1 b, td b').length"), 0)
        << name;
    for (const int width : {1100, 360}) {
        browser.call(
            "Emulation.setDeviceMetricsOverride",
            {{"width", width}, {"height", 500}, {"deviceScaleFactor", 1}, {"mobile", false}});
        EXPECT_LE(browser.evaluate("document.documentElement.scrollWidth"), width) << name;
        if (const auto folder = environment_variable("STRAND_SCREENSHOTS")) {
            const std::string encoded =
                browser.call("Page.captureScreenshot", {{"captureBeyondViewport", true}})
                    .at("data");
            std::string picture;
            EXPECT_TRUE(absl::Base64Unescape(encoded, &picture));
            write_file(fmt::format("{}/{}-{}.png", *folder, name, width), picture);
        }
    }
}

TEST_F(Routes, WorkInABrowserAtAPhonesWidthToo) {
    if (Browser::program().empty()) {
        GTEST_SKIP() << "Chromium is not installed.";
    }
    start();
    Browser browser;
    const auto log_in_as = [&](Number person) {
        browser.evaluate("document.getElementById('token').value = '" + tokens[person] + " '");
        browser.click("Log in");
    };
    browser.visit(url);
    expect_sound_page(browser, "login", "Log in with the token");
    log_in_as(ann);
    expect_sound_page(browser, "home", "Ann <b>O'Neil</b>");
    EXPECT_THAT(browser.text(), HasSubstr("baseline (target)"));
    EXPECT_EQ(browser.evaluate("document.cookie"), "");
    browser.click("wrong-answer");
    expect_sound_page(browser, "report", markup_as_text);
    browser.click("Leaderboard");
    expect_sound_page(browser, "leaderboard", "(you)");
    browser.click("Leave");
    EXPECT_THAT(browser.text(), HasSubstr("You are not on it"));

    browser.visit("data:text/html,<form method=post action=" + url +
                  "/leaderboard><button name=listed value=yes>Win</button></form>");
    browser.click("Win");
    EXPECT_EQ(store.people().at(0).alias, "");
    browser.visit(url + "/staff");
    expect_sound_page(browser, "refusal", "for the staff only");
    browser.visit(url);
    browser.click("Log out");

    log_in_as(cy);
    browser.click("Staff");
    expect_sound_page(browser, "staff", "Checked by 1 student, and handed in by 1");
    browser.click("People");
    expect_sound_page(browser, "people", "Cy (cy), staff");
    browser.click("Ann <b>O'Neil</b> (ann)");
    expect_sound_page(browser, "person", "hand-in 4");
    browser.click("version 3");
    expect_sound_page(browser, "version", "-int first;");
    EXPECT_THAT(browser.text(), HasSubstr(fmt::format("+// {}", markup_as_text)));
    browser.click("ann");
    browser.click("Give a new token");
    expect_sound_page(browser, "token", "strand_");
    EXPECT_EQ(request("GET /api/me", as(ann)).status, 401);
}

}  // namespace
}  // namespace strand::server
