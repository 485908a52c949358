#pragma once

/// \file
/// Runs programs that are trusted. A student's go through grader/sandbox instead.
/// Any number of threads may each have a child at once.

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/temporary_folder.hpp"

namespace support {

using Words = std::vector<std::string>;

/// `words` as `exec` takes them: pointers into them, and a null.
std::vector<char*> c_strings(const Words& words);

/// Where a child's standard output and error go.
enum class Output : std::uint8_t {
  shown,     ///< Where ours do.
  captured,  ///< Into `Outcome::output`.
};

/// What to run. It starts in our folder, with our standard input and our environment.
struct Command {
  Words words;  ///< The program, looked for in PATH unless it has a slash, and its arguments.
  Output output = Output::shown;
  Words environment{};  ///< `NAME=value`, in place of ours of that name.
  int inherited = -1;   ///< A close-on-exec descriptor that this child alone keeps.
};

/// How a child ended.
struct Outcome {
  int exit_code = 0;     ///< As a shell has it: 128 plus a signal, or 127 if it could not start.
  std::string ending;    ///< "exited with status 0", "was killed (Aborted)".
  std::string output{};  ///< If it was captured: both streams, as they came.

  bool succeeded() const { return exit_code == 0; }
};

/// A running command. It is killed if the thread that started it ends first.
class Child {
 public:
  explicit Child(const Command& command);

  /// Waits for its end. Call it once.
  Outcome wait();

 private:
  /// Output goes to a file and not a pipe, so that the child never waits for us to read.
  std::optional<TemporaryFolder> captured_;
  pid_t id_ = -1;
};

/// Starts a command and waits for it.
Outcome run(const Command& command);

/// From now on Ctrl-C, SIGTERM and SIGHUP end the running children and not this process, which can
/// then report and remove its temporary files. While no child runs, they end it as usual.
void pass_signals_to_children();

}  // namespace support
