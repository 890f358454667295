#include "written_date.hpp"

#include <unicode/dtfmtsym.h>
#include <unicode/normalizer2.h>

#include <array>
#include <map>
#include <string>

#include "letters.hpp"
#include "util/text.hpp"

namespace fleet::io {
namespace {

/// In lower case, and without accents or a final dot.
std::string month_key(icu::UnicodeString name) {
  UErrorCode status = U_ZERO_ERROR;
  name = icu::Normalizer2::getNFDInstance(status)->normalize(name.foldCase(), status);
  for (int at = name.length(); at-- > 0;) {
    if (name[at] == u'.' || (name[at] >= 0x300 && name[at] < 0x370)) name.remove(at, 1);
  }
  std::string key;
  return name.toUTF8String(key);
}

/// The months' names in the listed languages, and each name cut short to three letters or
/// more. A short form that fits two months gives 0, unless it is itself a name.
std::map<std::string, int> month_names() {
  using Symbols = icu::DateFormatSymbols;
  constexpr std::string_view languages =
      "en af bg bs ca cs da de de_AT es es_PE et fi fr hu id is it lv ms nl no pl pt ro ru sk "
      "sl sv sw tr";
  // ICU lacks the German "Mrz" and "Feber". "srp" is August in Czech but July in Croatian.
  std::map<std::string, int> names{{"mrz", 3}, {"feber", 2}, {"srp", 0}};
  std::map<std::string, int> cut;
  for (const std::string_view language : split(languages, ' ')) {
    UErrorCode status = U_ZERO_ERROR;
    const Symbols symbols(icu::Locale(std::string(language).c_str()), status);
    for (const auto context : {Symbols::FORMAT, Symbols::STANDALONE}) {
      for (const auto width : {Symbols::WIDE, Symbols::ABBREVIATED}) {
        int count = 0;
        const icu::UnicodeString* const months = symbols.getMonths(count, context, width);
        for (int month = 1; month <= count; ++month) {
          std::string name = month_key(months[month - 1]);
          for (names.emplace(name, month); name.size() >= 3; name.pop_back()) {
            if (cut.emplace(name, month).first->second != month) cut[name] = 0;
          }
        }
      }
    }
  }
  names.merge(cut);
  return names;
}

/// 0 for any other word.
int month_named(std::string_view word) {
  // Most logs have only these, and need not wait for ICU to load the rest.
  constexpr std::string_view english =
      "jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun";
  if (const std::size_t at = english.find(lower(word)); word.size() == 3 && at != nowhere) {
    return at < 48 ? static_cast<int>(at) / 4 + 1 : 0;
  }
  static const std::map<std::string, int> names = month_names();
  const auto found = names.find(month_key(icu::UnicodeString::fromUTF8(word)));
  return found == names.end() ? 0 : found->second;
}

/// 2025-03-04T10:00:00.25Z, which every line of a dated trace has, without the general scanner.
std::optional<WrittenDate> parse_utc_instant(std::string_view text) {
  constexpr std::string_view shape = "0000-00-00T00:00:00";
  if (text.size() <= shape.size()) return std::nullopt;
  for (std::size_t at = 0; at < shape.size(); ++at) {
    if (shape[at] == '0' ? !is_digit(text[at]) : text[at] != shape[at]) return std::nullopt;
  }
  const auto pair = [&](std::size_t at) { return (text[at] - '0') * 10 + (text[at + 1] - '0'); };
  std::string_view rest = text.substr(shape.size());
  const Duration fraction = take_prefix(rest, ".") ? millionths(take_digits(rest)) : 0;
  if (rest != "Z" || pair(0) < 10 || pair(11) > 23 || pair(14) > 59 || pair(17) > 60)
    return std::nullopt;
  return WrittenDate{.year = pair(0) * 100 + pair(2),
                     .month = pair(5),
                     .day = pair(8),
                     .clock = pair(11) * hour + pair(14) * minute + pair(17) * second + fraction,
                     .offset = 0};
}

/// Collects the numbers, the month's name and the clock, in whatever order they come.
class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  std::optional<WrittenDate> scan() {
    while (!rest_.empty()) {
      if (!scan_piece()) return std::nullopt;
    }
    const bool named = date_.month != 0 && (count_ < 3 || numbers_[0].size() < 4);
    if (!(named ? place_around_month() : place_numbers())) return std::nullopt;
    return date_;
  }

 private:
  bool scan_piece() {
    const char next = rest_[0];
    if (is_digit(next)) return scan_number();
    if (is_letter(next)) return scan_word();
    rest_.remove_prefix(1);
    if (date_.clock && (next == '+' || next == '-')) return scan_offset(next == '-' ? -1 : 1);
    if (next == '.' && count_ == 1) dotted_ = true;
    return has_text(" \t,./-()@", {&next, 1});
  }

  bool scan_number() {
    const std::string_view digits = take_digits(rest_);
    if (digits.size() == 8 && count_ == 0) {  // 20250304T100000
      numbers_ = {digits.substr(0, 4), digits.substr(4, 2), digits.substr(6)};
      count_ = 3;
      return true;
    }
    if (digits.size() == 6 && count_ == 3)
      return set_clock(digits.substr(0, 2), digits.substr(2, 2), digits.substr(4));
    if (digits.size() > 4) return false;
    if (digits.size() <= 2 && take_prefix(rest_, ":")) {
      const std::string_view minutes = take_digits(rest_);
      return set_clock(digits, minutes, take_prefix(rest_, ":") ? take_digits(rest_) : "00");
    }
    if (take_prefix(rest_, "月") || take_prefix(rest_, "월")) {
      date_.month = static_cast<int>(digits_value(digits));
      return true;
    }
    if (count_ == numbers_.size()) return false;
    numbers_[count_++] = digits;
    return true;
  }

  bool set_clock(std::string_view hours, std::string_view minutes, std::string_view seconds) {
    if (date_.clock || digits_value(hours) > 23 || minutes.size() != 2 || seconds.size() != 2 ||
        digits_value(minutes) > 59 || digits_value(seconds) > 60) {
      return false;
    }
    date_.clock = digits_value(hours) * hour + digits_value(minutes) * minute +
                  digits_value(seconds) * second;
    if (take_prefix(rest_, ".") || take_prefix(rest_, ",")) {
      *date_.clock += millionths(take_digits(rest_));
    }
    return true;
  }

  bool scan_offset(int sign) {
    std::string_view hours = take_digits(rest_);
    std::string_view minutes = take_prefix(rest_, ":") ? take_digits(rest_) : "";
    if (hours.size() == 4) {
      minutes = hours.substr(2);
      hours = hours.substr(0, 2);
    }
    if (hours.empty() || hours.size() > 2 || minutes.size() > 2) return false;
    date_.offset = sign * (digits_value(hours) * hour + digits_value(minutes) * minute);
    return digits_value(hours) < 24 && digits_value(minutes) < 60;
  }

  bool scan_word() {
    if (date_.clock) return scan_word_after_clock();
    const std::string_view word = take_while(rest_, is_letter);
    if (const int month = word.size() < 3 ? 0 : month_named(word)) {
      // Tuesday is "mar" in several languages, so the month is the last before the year.
      if (date_.month == 0 || count_ < 2) date_.month = month;
      return true;
    }
    const bool weekday = count_ == 0 && date_.month == 0;
    return weekday || word.size() <= 3;  // "T", "th", "at", "de".
  }

  bool scan_word_after_clock() {
    take_prefix(rest_, "\u202f");
    bool region = false;
    const std::string_view word = take_while(rest_, [&](char letter) {
      region = region || letter == '/';
      return is_letter(letter) || (region && has_text("/_-", {&letter, 1}));
    });
    const std::string lowered = lower(word);
    if (lowered == "am" || lowered == "pm") {
      const Duration clock = date_.clock.value_or(0);
      date_.clock = clock % (12 * hour) + (lowered == "pm" ? 12 * hour : 0);
      return clock < 13 * hour;
    }
    if (lowered == "z" || lowered == "utc" || lowered == "gmt") {
      date_.offset = date_.offset.value_or(0);
    } else {
      date_.zone = word;
    }
    return true;
  }

  [[nodiscard]] int number(std::size_t index) const {
    return static_cast<int>(digits_value(numbers_[index]));
  }

  bool place_year(std::size_t index) {
    date_.year = number(index);
    if (numbers_[index].size() == 2) date_.year += date_.year < 70 ? 2000 : 1900;
    return date_.year >= 1000;
  }

  bool place_around_month() {
    if (count_ == 0 || count_ > 2) return false;
    const std::size_t year = numbers_[0].size() == 4 ? 0 : 1;
    date_.day = number(1 - year);
    return count_ == 1 || place_year(year);
  }

  bool place_numbers() {
    if (count_ != 3) return false;
    const bool year_first = numbers_[0].size() == 4;
    date_.month = number(year_first || dotted_ ? 1 : 0);
    date_.day = number(year_first ? 2 : (dotted_ ? 0 : 1));
    date_.either_order = !year_first && !dotted_;
    return date_.month > 0 && date_.day > 0 && place_year(year_first ? 0 : 2);
  }

  std::string_view rest_;
  WrittenDate date_;
  std::array<std::string_view, 3> numbers_;
  std::size_t count_ = 0;
  bool dotted_ = false;
};

}  // namespace

std::optional<WrittenDate> parse_written_date(std::string_view text) {
  if (const auto date = parse_utc_instant(text)) return date;
  return DateScanner(text).scan();
}

}  // namespace fleet::io
