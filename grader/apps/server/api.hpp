/// \file
/// The routes for programs. They take a line of JSON and then files, and give JSON.
#pragma once

#include "grader/apps/server/routes.hpp"

namespace strand::server {

Response tell_health(const Call& call);
Response tell_identity(const Call& call);
Response add_job(const Call& call);
Response tell_job(const Call& call);
Response add_hand_in(const Call& call);
Response give_bundle(const Call& call);

Response refusal_as_json(const Refusal& refusal);

}  // namespace strand::server
