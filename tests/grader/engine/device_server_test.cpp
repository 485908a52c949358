// The marker's end of the channel, against a process that says whatever it likes.

#include "grader/engine/device_server.hpp"

#include <sys/socket.h>

#include <array>
#include <catch2/catch_test_macros.hpp>

#include "grader/engine/dice.hpp"

using namespace marking;

namespace {

constexpr const char* ptx = R"(.version 8.0
.target sm_75
.address_size 64
.visible .entry k() { ret; })";

/// The outcome of one case, when these are all the requests that come.
Outcome outcome_of(const std::vector<Message>& requests, std::string& fault) {
  std::array<int, 2> ends{};
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
  const Channel marker(ends[0], 1000);
  const Channel student(ends[1]);
  for (const Message& request : requests) student.send(request);
  student.send({Subject::solved});

  DeviceServer server(marker, "lab.cu", "lab.cu");
  try {
    fault =
        server.run(Case("one").input("x", std::vector{7}).output("y", std::vector{7}), 0, {}).fault;
    return Outcome::marked;
  } catch (const Halt& halt) {
    return halt.outcome();
  }
}

}  // namespace

TEST_CASE("requests with any numbers are refused or carried out, and earn nothing", "[engine]") {
  constexpr std::array subjects = {
      Subject::load, Subject::kernel, Subject::variable, Subject::allocate, Subject::release,
      Subject::find, Subject::write,  Subject::copy,     Subject::fill,     Subject::launch};
  constexpr std::array<std::uint64_t, 8> numbers = {0, 0, 1, 1, 1, 2, 0xffff'ffff, UINT64_MAX};
  constexpr std::array texts = {"", "k", ptx};
  Dice dice(1);
  for (int round = 0; round < 100; ++round) {
    std::vector<Message> requests = {{Subject::load, {}, ptx}, {Subject::kernel, {}, "k"}};
    while (requests.size() < 30) {
      Message request = {subjects[dice.between(0, 9)], {}, texts[dice.between(0, 2)]};
      for (std::uint64_t& number : request.numbers) number = numbers[dice.between(0, 7)];
      requests.push_back(request);
    }
    std::string fault;
    CHECK(outcome_of(requests, fault) == Outcome::marked);
    CHECK_FALSE(fault.empty());
  }
}

TEST_CASE("a message that is no request, or too long, ends the run", "[engine]") {
  std::string fault;
  CHECK(outcome_of({{Subject::download}}, fault) == Outcome::crashed);
  CHECK(outcome_of({{Subject::read}}, fault) == Outcome::computes_on_host);
  CHECK_THROWS_AS(outcome_of({{Subject::load, {}, std::string(1001, ' ')}}, fault), ChannelClosed);
}
