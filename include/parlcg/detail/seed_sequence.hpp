// NumPy's SeedSequence, which spreads a seed and a path over a PCG's state.
#pragma once

#include "../uint128.hpp"

namespace parlcg::detail {

struct seed_sequence {
    uint32_t pool[4];
    uint32_t mixer;

    struct pcg_seed {
        uint128 state, stream;
    };

    PARLCG_LONG static seed_sequence of(uint128 seed) {
        seed_sequence sequence{{}, 0x43B0'D7E5};
        for (int place = 0; place < 4; ++place) {
            sequence.pool[place] = sequence.mixed(truncate<uint32_t>(seed >> 32 * place));
        }
        for (int source = 0; source < 4; ++source) {
            for (int target = 0; target < 4; ++target) {
                if (target != source)
                    sequence.mix_into(sequence.pool[target], sequence.pool[source]);
            }
        }
        return sequence;
    }

    PARLCG_LONG void absorb(uint32_t word) {
        for (uint32_t& target : pool) mix_into(target, word);
    }

    PARLCG_LONG pcg_seed generate() const {
        uint32_t hasher = 0x8B51'F9DD;
        uint64_t words[4] = {};
        for (int half = 0; half < 8; ++half) {
            words[half / 2] |= uint64_t{hash(hasher, 0x58F3'8DED, pool[half % 4])} << half % 2 * 32;
        }
        return {uint128::of_words(words[0], words[1]), uint128::of_words(words[2], words[3])};
    }

private:
    PARLCG_INLINE static uint32_t fold(uint32_t word) { return word ^ word >> 16; }

    PARLCG_INLINE static uint32_t hash(uint32_t& hasher, uint32_t factor, uint32_t word) {
        const uint32_t masked = word ^ hasher;
        hasher *= factor;
        return fold(masked * hasher);
    }

    PARLCG_INLINE uint32_t mixed(uint32_t word) { return hash(mixer, 0x931E'8875, word); }

    PARLCG_INLINE void mix_into(uint32_t& target, uint32_t word) {
        target = fold(target * 0xCA01'F9DD - mixed(word) * 0x4973'F715);
    }
};

} // namespace parlcg::detail
