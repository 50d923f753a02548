/// \file
/// Tells a waiting person what Strand is doing.
#pragma once

#include <memory>
#include <string>

namespace strand {

/// Sets the activity of this thread's job. An empty one clears the line: do that before printing.
void progress(const std::string& activity);

/// For main(). While it lives, the activity of this thread's job shows on standard error: as one
/// changing line on a terminal, and elsewhere as a line every few seconds.
class ProgressDisplay {
public:
    ProgressDisplay();
    ProgressDisplay(const ProgressDisplay&) = delete;
    ProgressDisplay& operator=(const ProgressDisplay&) = delete;
    ~ProgressDisplay();

private:
    class Line;
    std::unique_ptr<Line> line_;
};

}  // namespace strand
