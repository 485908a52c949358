// A program for the sandbox's tests to confine. `misbehave DEED [ARGUMENT]` exits with 0 if the
// deed succeeded.

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

bool connect_to_loopback(int port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(port);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  const int client = socket(AF_INET, SOCK_STREAM, 0);
  return connect(client, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
}

/// Leaves a child behind that tries to leave the process group too, and prints its id.
bool leave_a_child() {
  const pid_t child = fork();
  if (child == 0) {
    setsid();
    setpgid(0, 0);
    sleep(60);
    _exit(0);
  }
  usleep(50'000);
  std::printf("%d", child);
  return child > 0;
}

bool attempt(std::string_view deed, const char* argument) {
  const auto number = static_cast<int>(std::strtol(argument, nullptr, 10));
  if (deed == "read") return open(argument, O_RDONLY) >= 0;
  if (deed == "write") return open(argument, O_WRONLY | O_CREAT, 0600) >= 0;
  if (deed == "truncate") return open(argument, O_RDONLY | O_TRUNC) >= 0;
  if (deed == "remove") return unlink(argument) == 0;
  if (deed == "chmod") return chmod(argument, 0777) == 0;
  if (deed == "fill") return ftruncate(open("large", O_RDWR | O_CREAT, 0600), 1 << 30) == 0;
  if (deed == "signal") return kill(number, 0) == 0;
  if (deed == "connect") return connect_to_loopback(number);
  if (deed == "fork") return leave_a_child();
  if (deed == "getenv") return std::getenv(argument) != nullptr;
  if (deed == "use") return dprintf(number, "%d", getpid()) > 0;
  if (deed == "use-and-sleep") return attempt("use", argument) && sleep(60) == 0;
  if (deed == "allocate") {
    const rlimit none{RLIM_INFINITY, RLIM_INFINITY};
    setrlimit(RLIMIT_AS, &none);
    void* volatile block = std::malloc(std::size_t{2} << 30);
    return block != nullptr;
  }
  while (deed == "hoard") {
    char* volatile more = static_cast<char*>(std::malloc(1 << 20));
    std::memset(more, 1, 1 << 20);
  }
  if (deed == "abort") std::abort();
  if (deed == "sleep") sleep(60);
  while (deed == "flood") std::puts("more");
  if (deed == "spin") {
    std::signal(SIGXCPU, SIG_IGN);
    for (volatile bool forever = true; forever;) {
    }
  }
  return false;
}

}  // namespace

int main(int argc, char** argv) { return attempt(argv[1], argv[argc - 1]) ? 0 : 1; }
