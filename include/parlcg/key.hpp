// Keys: a generator for each particle, cell or event, by its id and with no state to store.
#pragma once

#include "generated/item_jumps.hpp"
#include "generators/pcg.hpp"

/// The key of C and Fortran, which <parlcg/parlcg.h> defines.
struct parlcg_key;

namespace parlcg {

/// A seed and a path. Pass it to a kernel by value: its bytes are those of Rust's `Key`.
class key {
public:
    /// A key that is still to be set, as in `__constant__` memory or a container. Any use is
    /// refused.
    key() = default;

    /// From the key of a C or Fortran caller, and back.
    template <class C, detail::only_if<detail::is_same<C, parlcg_key>> = 0>
    PARLCG_LONG key(const C& c) : key(detail::bit_cast<detail::seed_sequence>(c)) {
        detail::require_set(sequence_.mixer % 2 == 1);
    }
    template <class C, detail::only_if<detail::is_same<C, parlcg_key>> = 0>
    PARLCG_LONG operator C() const {
        return detail::bit_cast<C>(sequence());
    }

    PARLCG_LONG explicit key(detail::whole_number seed)
        : key(detail::seed_sequence::of(seed.to_u128("the seed"))) {}

    PARLCG_LONG explicit key(const detail::seed_sequence& sequence) : sequence_(sequence) {
        detail::pcg64dxsm_engine zero{};
        zero.seed_from(sequence);
        state_ = zero.state;
        increment_ = zero.increment;
        shifted_origin_ = zero.increment * detail::item_quarter_inverse();
    }

    /// The key one level down, for a step, a rank or any other number.
    [[nodiscard]] PARLCG_LONG key child(detail::whole_number number) const {
        detail::seed_sequence sequence = this->sequence();
        absorb_number(sequence, number.to_u64("a key's child"));
        return key(sequence);
    }

    /// The key at `path`, in UTF-8: `child("thermostat/25")` is `child("thermostat").child(25)`.
    template <class Char, detail::only_if<detail::is_same<Char, char>> = 0>
    [[nodiscard]] PARLCG_LONG key child(const Char* path) const {
        detail::require(path != nullptr, "a key's path must not be null");
        const char* end = path;
        while (*end != '\0') ++end;
        return child_at(path, end);
    }

    /// The same for a `std::string` or a `std::string_view`.
    template <class Text, class = typename Text::traits_type>
    [[nodiscard]] PARLCG_LONG key child(const Text& path) const {
        return child_at(path.data(), path.data() + path.size());
    }

    /// The generator of item `id`. It costs a multiplication for each byte of the id.
    [[nodiscard]] PARLCG_INLINE pcg64dxsm item(detail::whole_number id) const {
        require_set();
        uint64_t bytes = id.to_u64("an item's id");
        detail::pcg64dxsm_engine engine{};
        engine.state = state_;
        engine.increment = increment_;
        for (int place = 0; place < 8; ++place) {
            const detail::item_jump words = detail::item_jumps()[place][bytes & 0xFF];
            const uint128 jump = uint128::of_words(words.high, words.low);
            engine.state = jump * ((engine.state << 2) + shifted_origin_) + engine.state;
            bytes >>= 8;
            if (bytes == 0) break;
        }
        return pcg64dxsm(engine, detail::origin::substream);
    }

    PARLCG_INLINE const detail::seed_sequence& sequence() const {
        require_set();
        return sequence_;
    }

private:
    PARLCG_INLINE void require_set() const { detail::require_set(increment_.low % 2 == 1); }

    /// Marks the words that follow as a name or a long number, so that no two paths share words.
    enum : uint32_t { escape = 0xFFFF'FFFF };

    PARLCG_LONG key child_at(const char* part, const char* end) const {
        detail::seed_sequence sequence = this->sequence();
        for (const char* next = part;; ++next) {
            if (next != end && *next != '/') continue;
            absorb_part(sequence, part, next);
            if (next == end) return key(sequence);
            part = next + 1;
        }
    }

    /// A part is a number if it is written as a 64-bit number is printed, and otherwise a name.
    PARLCG_LONG static void absorb_part(detail::seed_sequence& sequence, const char* part,
                                        const char* end) {
        bool is_number = part != end && (*part != '0' || part + 1 == end);
        uint128 number = 0;
        for (const char* digit = part; digit != end && is_number; ++digit) {
            number = number * 10 + static_cast<uint64_t>(*digit - '0');
            is_number = '0' <= *digit && *digit <= '9' && number.high == 0;
        }
        if (is_number) {
            absorb_number(sequence, number.low);
        } else {
            absorb_name(sequence, part, static_cast<uint64_t>(end - part));
        }
    }

    PARLCG_LONG static void absorb_number(detail::seed_sequence& sequence, uint64_t number) {
        if (number >= escape) {
            sequence.absorb(escape);
            sequence.absorb(0);
        }
        sequence.absorb(static_cast<uint32_t>(number));
        if (number >= escape) sequence.absorb(detail::high_half(number));
    }

    PARLCG_LONG static void absorb_name(detail::seed_sequence& sequence, const char* name,
                                        uint64_t length) {
        detail::require(length < escape - 1, "a key's name must be shorter than 4 GiB");
        sequence.absorb(escape);
        sequence.absorb(static_cast<uint32_t>(length + 1));
        for (uint64_t start = 0; start < length; start += 4) {
            uint32_t word = 0;
            for (uint64_t byte = 0; byte < 4 && start + byte < length; ++byte) {
                word |= uint32_t{static_cast<unsigned char>(name[start + byte])} << 8 * byte;
            }
            sequence.absorb(word);
        }
    }

    // Item 0, and the term that lets one multiplication stand for a jump from it.
    uint128 state_ = 0, increment_ = 0, shifted_origin_ = 0;
    detail::seed_sequence sequence_ = {};
};

} // namespace parlcg
