#include "grader/runner/channel.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace marking {
namespace {

struct Header {
  Subject subject;
  Numbers numbers;
  std::uint64_t size;
};

void send_all(int descriptor, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    // A plain write to a process that has died would kill this one with SIGPIPE.
    const ssize_t sent =
        TEMP_FAILURE_RETRY(::send(descriptor, bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (sent <= 0) throw ChannelClosed(errno == EAGAIN);
    bytes = bytes.subspan(sent);
  }
}

void receive_all(int descriptor, std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t received = TEMP_FAILURE_RETRY(read(descriptor, bytes.data(), bytes.size()));
    if (received <= 0) throw ChannelClosed(received < 0 && errno == EAGAIN);
    bytes = bytes.subspan(received);
  }
}

}  // namespace

void Channel::send(const Message& message) const {
  const Header header = {message.subject, message.numbers, message.bytes.size()};
  send_all(descriptor_, std::as_bytes(std::span(&header, 1)));
  send_all(descriptor_, std::as_bytes(std::span(message.bytes)));
}

Message Channel::receive() const {
  Header header{};
  receive_all(descriptor_, std::as_writable_bytes(std::span(&header, 1)));
  if (header.size > max_bytes_) throw ChannelClosed(false);
  Message message = {header.subject, header.numbers, std::string(header.size, '\0')};
  receive_all(descriptor_, std::as_writable_bytes(std::span(message.bytes)));
  return message;
}

Message Channel::ask(const Message& message) const {
  send(message);
  return receive();
}

void Channel::close() {
  if (descriptor_ >= 0) ::close(std::exchange(descriptor_, -1));
}

}  // namespace marking
