#include "fpmath/utils/subject/program/connection.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstring>
#include <filesystem>

#include "fpmath/utils/subject/program/program_files.h"
#include "fpmath/utils/support/input_file.h"
#include "fpmath/utils/support/packing.h"
#include "fpmath/utils/support/process.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline subject {
namespace {

using protocol::Head;
using protocol::Kind;

std::size_t row_bytes(const std::vector<Type>& types) {
  std::size_t bytes = 0;
  for (const Type type : types) bytes += type.bytes();
  return bytes;
}

std::string_view argument_bytes(const Signature& signature, const Batch& batch, std::size_t k) {
  return {static_cast<const char*>(batch.arguments[k]),
          batch.count * signature.arguments()[k].bytes()};
}

Head head_of(Kind kind, std::size_t count, Mode mode, std::size_t size) {
  return {kind, static_cast<std::uint32_t>(count), static_cast<std::uint16_t>(mode.rounding),
          static_cast<std::uint16_t>(mode.denormals), static_cast<std::uint32_t>(size)};
}

std::string select_message(const std::string& words) {
  return packed(head_of(Kind::select, 0, {}, words.size())) + words;
}

void compose_call(std::string& message, Kind kind, const Signature& signature, const Batch& batch,
                  Mode mode, std::string_view start = {}) {
  const std::size_t size = start.size() + batch.count * row_bytes(signature.arguments());
  message.clear();
  pack(message, head_of(kind, batch.count, mode, size));
  message += start;
  for (std::size_t k = 0; k < signature.arguments().size(); ++k)
    message += argument_bytes(signature, batch, k);
}

/// A refusal's text, or else what its kind says.
std::string reason_for(const Head& refusal, const std::string& text) {
  if (!trimmed(text).empty()) return text;
  return fmt::format("replied '{}', and gave no reason", refusal.kind == Kind::lacks ? "lacks"
                                                         : refusal.kind == Kind::failed
                                                             ? "failed"
                                                             : "unavailable");
}

/// As the shell's printf reads it.
std::string octal_escapes(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    const bool plain = std::isalnum(byte) != 0 || byte == ' ';
    text += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\{:03o}", byte);
  }
  return text;
}

}  // namespace

void Connection::start() {
  if (worker_ && !worker_->is_gone()) return;
  selection_.clear();
  worker_ = std::make_unique<Worker>(launch_);
}

const protocol::Description& Connection::select(const std::string& selection) {
  start();
  if (selection == selection_) return description_;
  selection_.clear();
  message_ = select_message(fmt::format("{} {}", selection, arena_.id()));
  const Head head = send();
  const std::string text = read_text(head);
  if (head.kind == Kind::lacks) throw LackedFunction("{}", text);
  if (head.kind == Kind::unavailable) throw UnavailableFunction("{}", reason_for(head, text));
  if (head.kind == Kind::failed) throw Error("{}", reason_for(head, text));
  selection_ = selection;
  description_ = protocol::Description(text);
  shares_memory_ = description_.offers("shared");
  return description_;
}

std::vector<std::string> Connection::names() {
  start();
  message_ = packed(head_of(Kind::names, 0, {}, 0));
  const Head head = send();
  const std::string text = read_text(head);
  if (head.kind != Kind::names) throw Error("{}", reason_for(head, text));
  return split_words(text, "\n");
}

Dependencies Connection::files() const { return files_of_program(launch_.command, worker_->id()); }

std::size_t Connection::most_calls(const Signature& signature) {
  const std::size_t row =
      std::max({row_bytes(signature.arguments()), row_bytes(signature.results()), std::size_t{1}});
  return std::min(protocol::longest_batch, std::bit_floor(protocol::largest_columns / row));
}

std::string Connection::emulator() const {
  std::error_code gone;
  const std::string name =
      std::filesystem::read_symlink(fmt::format("/proc/{}/exe", process()), gone).filename();
  return name.starts_with("qemu-") ? name : "";
}

void Connection::receive_results(const Signature& signature, const Batch& batch) {
  const std::vector<Type>& results = signature.results();
  for (std::size_t k = 0; k < results.size(); ++k) {
    worker_->receive(unsent_,
                     {static_cast<std::byte*>(batch.results[k]), batch.count * results[k].bytes()});
  }
}

std::span<const Raised> Connection::watched_call(const Signature& signature, const Batch& batch,
                                                 Mode mode, Signals before) {
  static_assert(sizeof(Raised) == 2 && Raised::changed_modes == protocol::changed_control);
  const Raised start{protocol::flags_to_send(before.flags),
                     static_cast<std::uint8_t>(before.error_number)};
  compose_call(message_, Kind::watched_call, signature, batch, mode, packed(start));
  send_expecting(batch.count * (row_bytes(signature.results()) + sizeof(Raised)));
  receive_results(signature, batch);
  raised_.resize(batch.count);
  worker_->exchange(unsent_, std::as_writable_bytes(std::span(raised_)));
  // What a program does not have, its calls leave as it was.
  const bool has_flags = description_.offers("flags");
  const bool has_errno = description_.offers("errno");
  for (Raised& one : raised_) {
    if (!has_flags) one.flags = (one.flags & Raised::changed_modes) | start.flags;
    if (!has_errno) one.error_number = start.error_number;
    one.flags = protocol::received_flags(one.flags);
  }
  return raised_;
}

bool Connection::call(const Signature& signature, const Batch& batch, Mode mode) {
  const std::vector<Type>& results = signature.results();
  const auto tells_change = [&](const Head& reply) {
    return (reply.rounding & protocol::changed_control) != 0 && description_.offers_signals();
  };
  if (!shares_memory_) {
    compose_call(message_, Kind::call, signature, batch, mode);
    const Head reply = send_expecting(batch.count * row_bytes(results));
    receive_results(signature, batch);
    worker_->exchange(unsent_, {});
    return tells_change(reply);
  }
  std::byte* place = arena_.room().data();
  for (std::size_t k = 0; k < signature.arguments().size(); ++k) {
    const std::string_view column = argument_bytes(signature, batch, k);
    std::memcpy(place, column.data(), column.size());
    place += column.size();
  }
  place = &arena_.room()[protocol::shared_results];
  std::memset(place, unwritten_byte, batch.count * row_bytes(results));
  message_ = packed(head_of(Kind::shared_call, batch.count, mode, 0));
  const Head reply = send_expecting(0);
  for (std::size_t k = 0; k < results.size(); ++k) {
    std::memcpy(batch.results[k], place, batch.count * results[k].bytes());
    place += batch.count * results[k].bytes();
  }
  return tells_change(reply);
}

void Connection::call_on_device(const protocol::DeviceCall& call, std::uint32_t count, Mode mode) {
  message_ = packed(head_of(Kind::device_call, count, mode, sizeof call), call);
  send_expecting(0);
  worker_->exchange(unsent_, {});
}

std::string Connection::source(const Signature& signature, const Input& input, Mode mode) {
  const Columns columns(signature, {&input, 1});
  const bool own = description_.offers("source");
  compose_call(message_, own ? Kind::source : Kind::call, signature, columns.batch(), mode);
  if (own) return read_text(send());
  return fmt::format(
      "# Run with sh. It prints the result's encoding.\n"
      "printf '{}' |\n  {} | tail -c {} | od -An -tx{}\n",
      octal_escapes(select_message(selection_ + " -1") + message_), joined_command(launch_.command),
      row_bytes(signature.results()), std::min<std::size_t>(signature.results()[0].bytes(), 8));
}

Head Connection::send() {
  using Clock = std::chrono::steady_clock;
  const auto request = unpacked<Head>(message_);
  const Clock::time_point latest =
      Clock::now() + std::chrono::seconds(protocol::total_wait_seconds);
  Clock::time_point patient_until{};
  int empty_waits = 0;
  const auto watch = [&] {
    return Clock::now() < patient_until ? Activity::progress : Activity::none;
  };
  Head reply;
  unsent_ = std::as_bytes(std::span(message_));
  while (true) {
    worker_->receive(unsent_, std::as_writable_bytes(std::span(&reply, 1)), watch);
    if (reply.kind == Kind::opened) {
      if (++empty_waits > protocol::most_empty_waits)
        worker_->abandon("hung: it kept replying 'opened'");
      std::ranges::move(split_words(read_text(reply), {"\0", 1}), std::back_inserter(opened_));
      continue;
    }
    if (reply.kind != Kind::wait) break;
    if (Clock::now() > latest || (reply.count == 0 && ++empty_waits > protocol::most_empty_waits))
      worker_->abandon("hung: it kept replying 'wait'");
    const std::chrono::seconds asked(std::min(reply.count, protocol::longest_wait_seconds));
    patient_until = std::min(Clock::now() + asked, latest);
  }
  const bool refuses =
      reply.kind == Kind::lacks || reply.kind == Kind::failed || reply.kind == Kind::unavailable;
  if (reply.kind != request.kind && !refuses) {
    worker_->abandon(fmt::format("wrote '{}' to its standard output, which is no reply",
                                 excerpt(packed(reply))));
  }
  if (refuses && request.kind != Kind::select && request.kind != Kind::names)
    throw WorkerFailure(reason_for(reply, read_text(reply)));
  return reply;
}

Head Connection::send_expecting(std::size_t size) {
  const Head head = send();
  if (head.size != size)
    worker_->abandon(fmt::format("gave {} bytes of results, not {}", head.size, size));
  return head;
}

std::string Connection::read_text(const Head& head) {
  if (head.size > protocol::longest_text) {
    worker_->abandon(
        fmt::format("sent a text of {} bytes; the limit is {}", head.size, protocol::longest_text));
  }
  std::string text(head.size, '\0');
  worker_->exchange(unsent_, std::as_writable_bytes(std::span(text)));
  return text;
}

}  // namespace fpmath::inline subject
