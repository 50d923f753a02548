#pragma once

#include <memory>
#include <vector>

#include "grader/core/sandbox/sandbox.hpp"
#include "grader/support/files.hpp"

namespace strand {

/// The sandbox, and the temporary folder that holds all the files of one run of Strand.
class Workspace {
public:
    Workspace(const Admitted& admitted, const std::vector<fs::path>& hidden)
        : sandbox_(admitted, hidden) {
        sandbox_.admit(root_.path());
    }

    [[nodiscard]] const Sandbox& sandbox() const { return sandbox_; }

    [[nodiscard]] const fs::path& root() const { return root_.path(); }

    /// A folder that no confined command can read.
    [[nodiscard]] std::shared_ptr<TemporaryDirectory> private_folder() const {
        return std::make_shared<TemporaryDirectory>(root_.path());
    }

    /// A folder whose contents a confined command may be given.
    [[nodiscard]] std::shared_ptr<TemporaryDirectory> shareable_folder() const {
        auto folder = private_folder();
        sandbox_.admit(folder->path());
        return folder;
    }

private:
    Sandbox sandbox_;
    TemporaryDirectory root_;
};

}  // namespace strand
