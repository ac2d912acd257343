// Totals in many cells, such as a flux on a mesh, with the same bits for any order of their terms.
#pragma once

#include "detail/attempts.hpp"
#include "detail/cell.hpp"
#include "detail/whole_number.hpp"

#ifdef PARLCG_HAS_HOST
#include <algorithm>
#include <array>
#include <vector>
#endif

namespace parlcg {

namespace detail {

/// The first words of a tally's memory, which is laid out as Rust's.
enum tally_word : unsigned char { bound_bits, bad_terms, bad_positions, rounded_terms };
inline constexpr unsigned header_cells = tally_header / 4;

} // namespace detail

/// A tally as a kernel takes it: by value. It owns no memory.
class tally_view {
public:
    /// Adds `term` to the cell at `position`, from any thread. If either is out of range, reading
    /// the values fails.
    template <class Position>
    PARLCG_INLINE void add(Position position, detail::f64 term) const {
        static_assert(detail::is_integer<Position>, "a position is an integer");
        const auto at = static_cast<uint64_t>(position);
        const uint64_t bound = memory_->words[detail::bound_bits];
        if (at >= cells_ || term.magnitude() > bound) {
            detail::fetch_add(
                memory_->words[at >= cells_ ? detail::bad_positions : detail::bad_terms], 1);
            return;
        }
        bool is_rounded = false;
        memory_[detail::header_cells + at].add(detail::scale(bound).units(term, is_rounded));
        if (is_rounded) detail::fetch_add(memory_->words[detail::rounded_terms], 1);
    }

private:
    friend class tally;
    PARLCG_INLINE tally_view(void* memory, uint64_t cells)
        : memory_(static_cast<detail::cell*>(memory)), cells_(cells) {}

    detail::cell* memory_;
    uint64_t cells_;
};

#ifdef PARLCG_HAS_HOST

/// A cell takes 32 bytes. A term from 2^-137 of the bound up is added exactly.
///
/// Read it, copy it or add it to another only while no thread is adding to it.
class tally {
public:
    /// So many empty cells, for terms whose magnitude is at most `bound`.
    tally(detail::whole_number cells, double bound) {
        const uint64_t count = cells.to_u64("the number of cells");
        detail::require(count >= 1 && count <= uint64_t{1} << 40,
                        "a tally has from 1 to 2^40 cells");
        detail::require_within("the bound", bound, detail::least_tally_bound,
                               detail::greatest_tally_bound);
        memory_.resize(detail::header_cells + count);
        header()[detail::bound_bits] = detail::f64(bound).bits();
    }

    std::size_t cells() const { return memory_.size() - detail::header_cells; }
    double bound() const { return detail::f64::from_bits(header()[detail::bound_bits]).value(); }

    /// As for `tally_view`. It is not `const`, so that a lambda cannot add to its own copy.
    template <class Position>
    void add(Position position, detail::f64 term) {
        view().add(position, term);
    }

    tally_view view() { return view_of(data()); }

    /// For a kernel, copy these bytes to the GPU, pass the `view_of` that copy, and then copy them
    /// back.
    void* data() { return memory_.data(); }
    std::size_t bytes() const { return memory_.size() * sizeof(detail::cell); }
    tally_view view_of(void* copy) const { return {copy, cells()}; }

    /// Only tallies with the same cells and bound add.
    tally& operator+=(const tally& other) {
        detail::require(identity(cells(), bound()) == identity(other.cells(), other.bound()),
                        "only tallies of one shape and bound can be added");
        for (std::size_t at = detail::header_cells; at < memory_.size(); ++at) {
            memory_[at].add(detail::cell(other.memory_[at]));
        }
        for (const auto count : counts) detail::fetch_add(header()[count], other.header()[count]);
        return *this;
    }
    friend tally operator+(tally total, const tally& other) {
        total += other;
        return total;
    }

    /// The nearest double to each cell's total. Throws `sum_error` if a term or a position was out
    /// of range, or the bound is so large that rounding could show in the greatest cell.
    std::vector<double> values() const {
        refuse_any(detail::bad_positions, "a position was out of the tally's range");
        refuse_any(detail::bad_terms, "the tally's bound was exceeded, or a term was not finite");
        const detail::scale scale(header()[detail::bound_bits]);
        std::vector<double> totals(cells());
        detail::f64 greatest = 0.0;
        for (std::size_t at = 0; at < totals.size(); ++at) {
            const detail::f64 total = scale.value(memory_[detail::header_cells + at]);
            if (total.abs() > greatest) greatest = total.abs();
            totals[at] = total.value();
        }
        if (scale.could_show(header()[detail::rounded_terms], greatest)) {
            detail::refuse_with<sum_error>("%s",
                                           "the tally's bound is so large that rounding could show "
                                           "in its values: choose one near its greatest term");
        }
        return totals;
    }

    /// The whole tally as integers, to save or to send. Those of several tallies may be added
    /// element by element, as `MPI_Allreduce` does with `MPI_SUM`, and are then those of the merged
    /// tally.
    std::vector<int64_t> to_words() const {
        const auto first = identity(cells(), bound());
        std::vector<int64_t> words(first.begin(), first.end());
        words.reserve(first_digit + digits * cells() + 1);
        for (const auto count : counts) words.push_back(static_cast<int64_t>(header()[count]));
        for (std::size_t at = detail::header_cells; at < memory_.size(); ++at) {
            for (const uint64_t word : memory_[at].words) {
                words.insert(words.end(), {static_cast<int64_t>(word & digit),
                                           static_cast<int64_t>(word >> 32)});
            }
        }
        words.push_back(checksum(words, words.size()));
        return words;
    }

    static tally from_words(const std::vector<int64_t>& words) {
        require_sound(words.size() > first_digit && (words.size() - first_digit) % digits == 1 &&
                      *std::min_element(words.begin(), words.end()) >= 0 && words[0] > 0);
        require_sound(checksum(words, words.size() - 1) == words.back() % prime);
        const auto unsigned_at = [&](std::size_t at) { return static_cast<uint64_t>(words[at]); };
        const uint64_t tallies = unsigned_at(0);
        const std::size_t count = (words.size() - first_digit) / digits;
        const double bound =
            detail::f64::from_bits(unsigned_at(4) / tallies << 32 | unsigned_at(3) / tallies)
                .value();
        std::size_t next = 0;
        for (const uint64_t own : identity(count, bound))
            require_sound(uint128(own) * tallies == unsigned_at(next++));

        tally loaded(count, bound);
        for (const auto place : counts) loaded.header()[place] = unsigned_at(next++);
        for (std::size_t at = detail::header_cells; at < loaded.memory_.size(); ++at) {
            uint64_t carry = 0;
            for (std::size_t place = 0; place < digits; ++place) {
                require_sound(uint128(unsigned_at(next)) <= uint128(tallies) * digit);
                carry = (carry >> 32) + unsigned_at(next++);
                loaded.memory_[at].words[place / 2] |= (carry & digit) << (place % 2 * 32);
            }
        }
        return loaded;
    }

private:
    static constexpr std::size_t first_digit = 9, digits = 8;
    static constexpr uint64_t digit = 0xFFFF'FFFF;
    static constexpr int64_t prime = 0xFFFF'FFFB;
    static constexpr std::array counts{detail::bad_terms, detail::bad_positions,
                                       detail::rounded_terms};

    /// The first words: one tally, the format's version, the cells, the bound, and a digest of
    /// those.
    static std::array<uint64_t, 6> identity(uint64_t cells, double bound) {
        const uint64_t bits = detail::f64(bound).bits();
        return {
            1, 1, cells, bits & digit, bits >> 32, detail::mix(detail::mix(bits) ^ cells) >> 32};
    }

    /// That of the first `count` words. It shows if only some of them were added or read.
    static int64_t checksum(const std::vector<int64_t>& words, std::size_t count) {
        int64_t sum = 0;
        for (std::size_t at = 0; at < count; ++at) {
            sum = (sum + words[at] % prime * static_cast<int64_t>(at % (1U << 20) + 1)) % prime;
        }
        return sum;
    }

    static void require_sound(bool holds) {
        detail::require(holds,
                        "these are no tally's words, nor the whole sum of those of tallies with "
                        "one shape and bound");
    }

    void refuse_any(detail::tally_word count, const char* flaw) const {
        if (header()[count] == 0) return;
        detail::refuse_with<sum_error>("%s: %llu in all", flaw,
                                       static_cast<unsigned long long>(header()[count]));
    }

    uint64_t* header() { return memory_[0].words; }
    const uint64_t* header() const { return memory_[0].words; }

    std::vector<detail::cell> memory_;
};

#endif

} // namespace parlcg
