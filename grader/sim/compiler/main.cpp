// strand-simcc: compiles and links CUDA for the simulator, and is called like g++.

#include <cstdio>
#include <span>

#include "grader/sim/compiler/refusal.hpp"
#include "grader/sim/compiler/toolchain.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/files.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/text.hpp"

namespace strand::sim {
namespace {

constexpr const char* usage =
    "usage: strand-simcc [--pch DIR] [--expt-relaxed-constexpr] -c FILE.cu -o FILE.o [FLAG...]\n"
    "       strand-simcc --host -c FILE.cpp -o FILE.o [FLAG...]\n"
    "       strand-simcc -E FILE.cu -o FILE.ii [FLAG...]\n"
    "       strand-simcc FILE.o... [-lNAME...] -o PROGRAM\n"
    "       strand-simcc --make-pch DIR [--thrust]\n"
    "Each also takes --cxx PATH, --debug, --unchecked, and --arch=N for a card of sm_N other than "
    "sm_90.";

/// CUDA 12 is the first to have C++20, and knows no card before this.
constexpr int oldest_architecture = 50;

struct Request {
    Toolchain toolchain{host_compiler(), {}};
    bool compiles = false;
    bool preprocesses = false;
    bool precompiles = false;
    bool is_for_host = false;
    bool with_thrust = false;
    fs::path output;
    fs::path source;
    Arguments others;  ///< For g++, in their order.
};

bool is_source(const fs::path& path) {
    return matches(path.extension().string(), ".cu .cpp .cc .cxx .c");
}

Request parse(std::span<char*> arguments) {
    Request request;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::string argument = arguments[i];
        const auto value = [&] {
            if (++i == arguments.size()) {
                throw InputError(argument + " needs a value\n" + usage);
            }
            return std::string(arguments[i]);
        };
        if (argument == "--cxx") {
            request.toolchain.compiler = value();
        } else if (argument == "--pch" || argument == "--make-pch") {
            request.precompiles |= argument == "--make-pch";
            request.toolchain.precompiled = fs::absolute(value());
        } else if (argument.starts_with("--arch=")) {
            const int card = parse_number<int>(argument.substr(argument.find('=') + 1)).value_or(0);
            if (card < oldest_architecture || card > 999) {
                throw InputError(argument + " names no card. Give 50 or more: 75 for sm_75.");
            }
            request.toolchain.architecture = card;
        } else if (argument == "--unchecked") {
            request.toolchain.unchecked = true;
        } else if (argument == "--debug") {
            request.toolchain.debug = true;
        } else if (argument == "--host") {
            request.is_for_host = true;
        } else if (argument == "--thrust") {
            request.with_thrust = true;
        } else if (argument == "--expt-relaxed-constexpr") {
            request.toolchain.relaxed_constexpr = true;
        } else if (argument == "-c" || argument == "-E") {
            request.compiles = true;
            request.preprocesses = argument == "-E";
        } else if (argument == "-o") {
            request.output = value();
        } else if (!argument.starts_with('-') && is_source(argument)) {
            request.source = argument;
        } else {
            request.others.push_back(argument);
        }
    }
    return request;
}

void serve(const Request& request) {
    if (request.precompiles) {
        request.toolchain.precompile(request.with_thrust);
    } else if (request.output.empty() || request.compiles == request.source.empty()) {
        throw InputError(usage);
    } else if (request.preprocesses) {
        request.toolchain.preprocess(request.source, request.output, request.others);
    } else if (request.is_for_host) {
        request.toolchain.compile_for_host(request.source, request.output, request.others);
    } else if (request.compiles) {
        request.toolchain.compile(request.source, request.output, request.others);
    } else {
        request.toolchain.link(request.others, request.output);
    }
}

int fail(CompilerStatus status, const std::string& message) {
    std::fputs(message.c_str(), stderr);
    return static_cast<int>(status);
}

}  // namespace
}  // namespace strand::sim

int main(int count, char** arguments) {
    using namespace strand::sim;
    try {
        strand::catch_interrupts();
        serve(parse(std::span(arguments, count).subspan(1)));
        return 0;
    } catch (const CompileError& error) {
        return fail(CompilerStatus::wrong_code, error.what());
    } catch (const Unsupported& error) {
        return fail(CompilerStatus::unsupported, error.what());
    } catch (const strand::InputError& error) {
        return fail(CompilerStatus::bad_usage, std::string(error.what()) + '\n');
    } catch (const strand::Interrupted& interrupt) {
        return 128 + interrupt.signal;
    } catch (const std::exception& error) {
        return fail(CompilerStatus::machine_failed,
                    std::string("strand-simcc: ") + error.what() + '\n');
    }
}
