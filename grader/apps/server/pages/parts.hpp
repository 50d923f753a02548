/// \file
/// What several of the server's pages are made of.
#pragma once

#include <string>
#include <vector>

#include "grader/apps/server/routes.hpp"
#include "grader/core/report/html.hpp"

namespace strand::server {

/// The style, and the links at the top of every page.
Markup navigation(const Call& call);
Response html_response(std::string page, Status status = ok);
Response page_of(const Call& call, const std::string& title, const std::string& subtitle,
                 const Markup& body);
/// The form that takes a token, below a complaint if there is one.
Response login_page(const std::string& course, const std::string& complaint, Status status);
Response redirect_to(const std::string& path);

Markup link_to(const std::string& path, Number number, const std::string& text);
Markup heading(const std::string& text);
/// A button that posts to `path`, with the hidden field `name` if that is not empty.
Markup button(const Call& call, const std::string& path, const std::string& label,
              const std::string& name = "", const std::string& value = "");
/// Empty if there are no rows. The last column may wrap.
Markup table_of(const std::vector<std::string>& header,
                const std::vector<std::vector<Markup>>& rows);

/// On the course's clocks.
Markup time_cell(const Call& call, double time);
/// "40 s", "12 min", "3 days".
std::string roughly(double seconds);
std::string ratio_text(double ratio);
/// Such as "check" or "bench".
std::string kind_of(const Entry& entry);
/// A job's verdict as a link to its report, or else its state.
Markup outcome_cell(const Entry& entry);
Markup marks_cell(const Entry& entry);

/// For each assignment among `entries` that was timed: that speed over time, against the rungs.
Markup speed_charts(const Call& call, const std::vector<Entry>& entries);

}  // namespace strand::server
