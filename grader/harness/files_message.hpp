#pragma once

#include <sys/socket.h>

#include <array>

namespace strand::harness {

/// One byte on a socket, with room for the two open files that may come with it.
struct FilesMessage {
    using Files = std::array<int, 2>;

    FilesMessage() {
        header.msg_iov = &part;
        header.msg_iovlen = 1;
        header.msg_control = control.data();
        header.msg_controllen = control.size();
    }
    FilesMessage(const FilesMessage&) = delete;
    FilesMessage& operator=(const FilesMessage&) = delete;

    char byte = 0;
    iovec part = {&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(Files))> control = {};
    msghdr header = {};
};

}  // namespace strand::harness
