#include "fpmath/utils/subject/worker/heartbeat.h"

namespace fpmath::inline subject {
namespace {

Heartbeat* shown_heartbeat = nullptr;

}  // namespace

void show_heartbeat_in(Heartbeat& heartbeat) { shown_heartbeat = &heartbeat; }

void beat(std::size_t call, std::size_t mode) {
  if (shown_heartbeat == nullptr) return;
  constexpr auto relaxed = std::memory_order_relaxed;
  shown_heartbeat->call.store(call, relaxed);
  shown_heartbeat->mode.store(mode, relaxed);
  shown_heartbeat->beats.store(shown_heartbeat->beats.load(relaxed) + 1, relaxed);
}

Preparing::Preparing(bool preparing) {
  if (shown_heartbeat != nullptr)
    earlier_ = shown_heartbeat->preparing.exchange(preparing ? Heartbeat::yes : 0);
}

Preparing::~Preparing() {
  if (shown_heartbeat != nullptr) shown_heartbeat->preparing = earlier_;
}

}  // namespace fpmath::inline subject
