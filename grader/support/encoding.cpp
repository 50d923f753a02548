#include "grader/support/encoding.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <boost/locale/utf.hpp>
#include <cstdint>
#include <iterator>
#include <memory>

#include "grader/support/files.hpp"

namespace strand {

std::string read_text_file(const fs::path& path, std::size_t limit) {
    std::string bytes = read_file(path, limit);
    if (!bytes.starts_with("\xff\xfe") && !bytes.starts_with("\xfe\xff")) {
        return bytes;
    }
    iconv_t opened = ::iconv_open("UTF-8", "UTF-16");
    checked(reinterpret_cast<std::intptr_t>(opened), "convert from UTF-16");
    const std::unique_ptr<void, decltype(&::iconv_close)> converter(opened, ::iconv_close);
    std::string text(2 * bytes.size(), '\0');
    char* from = bytes.data();
    char* to = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    if (::iconv(converter.get(), &from, &unread, &to, &room) == static_cast<std::size_t>(-1)) {
        throw InputError(
            fmt::format("{} is UTF-16 text, but damaged. Save it again, as UTF-8.", path.string()));
    }
    text.resize(text.size() - room);
    return text;
}

std::string one_line(std::string_view bytes) {
    namespace utf = boost::locale::utf;
    constexpr utf::code_point replacement = 0xfffd;
    std::string line;
    for (const char* next = bytes.begin(); next != bytes.end();) {
        const char* const start = next;
        utf::code_point character = utf::utf_traits<char>::decode(next, bytes.end());
        if (!utf::is_valid_codepoint(character)) {
            character = replacement;
            next = start + 1;
        }
        // U+009B alone starts an escape sequence, as ESC [ does.
        const bool is_control = character < ' ' || (character >= 0x7f && character < 0xa0);
        utf::utf_traits<char>::encode(is_control ? ' ' : character, std::back_inserter(line));
    }
    return line;
}

}  // namespace strand
