#include "output/prose.hpp"
#include "util/calendar.hpp"
#include "util/text.hpp"

namespace fleet::io {
namespace {

std::size_t decimal_width(std::int64_t number) {
  std::size_t width = 1;
  for (; number >= 10; number /= 10) ++width;
  return width;
}

}  // namespace

RunClock::RunClock(const Setup& setup, Time end, bool fractions)
    : setup_(setup), fractions_(fractions) {
  if (setup.dated && end > hour) {
    style_ = Style::dates;
  } else if (end >= day) {
    style_ = Style::days;
    width_ = decimal_width(end / day);
  } else {
    width_ = std::max<std::size_t>(4, decimal_width(end / second));
  }
}

void RunClock::write_whole(TextBuffer& out, std::int64_t number) const {
  out.pad_to(out.size() + width_ - std::min(width_, decimal_width(number)));
  out.number(number);
}

void RunClock::write(TextBuffer& out, Time at) {
  if (style_ == Style::seconds) {
    write_whole(out, at / second);
    if (fractions_) (out << '.').digits(at % second / millisecond, 3);
    out << 's';
  } else if (style_ == Style::days) {
    write_whole(out, at / day);
    (out << "d ").digits(at % day / hour, 2);
    (out << ':').digits(at % hour / minute, 2);
    (out << ':').digits(at % minute / second, 2);
  } else {
    const Time instant = setup_.start + at;
    const Duration past_minute = (instant % minute + minute) % minute;
    if (instant - past_minute != minute_) {
      minute_ = instant - past_minute;
      minute_text_ = local_text(minute_, setup_.timezone, "%Y-%m-%d %H:%M:");
    }
    (out << minute_text_).digits(past_minute / second, 2);
  }
}

std::string RunClock::text(Time at) {
  TextBuffer out;
  write(out, at);
  return std::string(trim(out.view()));
}

}  // namespace fleet::io
