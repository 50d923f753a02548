/// \file
/// The routes for browsers. No page runs a script, and all text goes through Markup.
#pragma once

#include "grader/apps/server/routes.hpp"

namespace strand::server {

// For everybody.
Response show_home(const Call& call);
Response log_in(const Call& call);
Response log_out(const Call& call);
Response show_report(const Call& call);
Response show_version(const Call& call);
Response show_leaderboard(const Call& call);
Response set_listed(const Call& call);

// For the staff.
Response show_overview(const Call& call);
Response regrade(const Call& call);
Response show_roster(const Call& call);
Response show_person(const Call& call);
Response replace_token(const Call& call);
Response revoke_token(const Call& call);

Response refusal_as_page(const Refusal& refusal);

}  // namespace strand::server
