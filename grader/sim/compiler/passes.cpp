// nvcc compiles a file twice, with `__CUDA_ARCH__` for the device and without it for the host.
// Here there is one program: the device's, with the host's function bodies put into it.

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "grader/sim/compiler/refusal.hpp"
#include "grader/sim/compiler/rewriter.hpp"

namespace strand::sim {
namespace {

/// A body's file and line, and how many began on that line before it.
using Key = std::tuple<std::string_view, int, int>;

struct Body {
    Side side;
    Key key;
};

struct Pass {
    explicit Pass(std::string text) : source(std::move(text)), outline(source) {
        for (const auto* list : {&outline.top_level, &outline.qualified}) {
            for (const Declaration& declaration : *list) {
                if (declaration.body != nowhere && !source[declaration.body].is_system) {
                    bodies[declaration.body] = {declaration.side(source), {}};
                }
            }
        }
        for (auto& [open, body] : bodies) {
            body.key = {source[open].file, source[open].line, 0};
            while (!by_key.try_emplace(body.key, open).second) {
                ++std::get<2>(body.key);
            }
        }
    }

    [[nodiscard]] std::string spelling_of(Position body) const {
        return source.spelling(body, source[body].partner);
    }

    Source source;
    Outline outline;
    std::map<Position, Body> bodies;
    std::map<Key, Position> by_key;
};

class Merger {
public:
    Merger(std::string device, std::string host)
        : device_(std::move(device)), host_(std::move(host)) {}

    std::string merge() {
        refuse_declarations_that_differ();
        return copy(device_, nowhere, device_.source.end());
    }

private:
    /// The text from `first` up to `end`, with the right version of each body in it.
    std::string copy(const Pass& pass, Position first, Position end) {
        std::string text;
        for (auto body = pass.bodies.upper_bound(first);
             body != pass.bodies.end() && body->first < end;
             body = pass.bodies.upper_bound(first)) {
            const Position close = pass.source[body->first].partner;
            text.append(pass.source.between(first, body->first)).append(choose(body->second));
            text += pass.source.marker(close);
            first = close;
        }
        return text.append(pass.source.between(first, end));
    }

    /// A body without its closing brace.
    std::string open_body(const Pass& pass, Position open) {
        return pass.source.marker(open) + copy(pass, open, pass.source[open].partner);
    }

    std::string choose(const Body& body) {
        const auto device = device_.by_key.find(body.key);
        const auto host = host_.by_key.find(body.key);
        const bool has_device = device != device_.by_key.end();
        const bool has_host = host != host_.by_key.end();
        if (!has_device || (has_host && body.side == Side::host)) {
            return open_body(host_, host->second);
        }
        if (!has_host || body.side != Side::both ||
            device_.spelling_of(device->second) == host_.spelling_of(host->second)) {
            return open_body(device_, device->second);
        }
        return "{ if (::strand::sim::runs_device_body())" + open_body(device_, device->second) +
               "} else " + std::string(host_branch) + open_body(host_, host->second) + '}';
    }

    /// Outside functions only the device's version is kept, which is wrong if the host uses its
    /// own.
    void refuse_declarations_that_differ() const {
        const auto spelling = [](const Source& source, const Declaration& declaration) {
            const Position body = std::max(declaration.body, declaration.class_body);
            return source.place(declaration.first) +
                   source.spelling(declaration.first, body == nowhere ? declaration.last : body);
        };
        std::set<std::string> on_device;
        for (const Declaration& declaration : device_.outline.top_level) {
            on_device.insert(spelling(device_.source, declaration));
        }
        const Source& source = host_.source;
        for (const Declaration& declaration : host_.outline.top_level) {
            const bool is_for_host = declaration.side(source) <= Side::both;
            if (is_for_host && !declaration.declarators.empty() &&
                !on_device.contains(spelling(source, declaration)) &&
                is_used_by_host(source[declaration.declarators.front().name].text, declaration)) {
                throw Unsupported(source.place(declaration.first),
                                  "a declaration that depends on __CUDA_ARCH__ and that host code "
                                  "uses",
                                  "a test of the macro inside a function");
            }
        }
    }

    [[nodiscard]] bool is_used_by_host(std::string_view name,
                                       const Declaration& declaration) const {
        for (const auto& [open, body] : host_.bodies) {
            if (body.side != Side::host || open == declaration.body) {
                continue;
            }
            for (Position at = open; at < host_.source[open].partner; ++at) {
                if (host_.source.is(at, name)) {
                    return true;
                }
            }
        }
        return name == "main";
    }

    Pass device_;
    Pass host_;
};

}  // namespace

std::string merge_passes(std::string device_pass, std::string host_pass) {
    return Merger(std::move(device_pass), std::move(host_pass)).merge();
}

}  // namespace strand::sim
