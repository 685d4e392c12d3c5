// Linear reasoning over all the sums and full houses at once, as in set equivalence or between little killers.
//
// Let candidates be true in part. If even then the equations cannot be met, gradient descent on their squared errors
// ends at errors that prove it: weighted by those, the equations add up to one that no choice of digits can meet.
// The descent only suggests the weights. The proof is checked by itself, with room for rounding.
#pragma once

#include <cmath>

#include "full_houses.h"

namespace nonet::engine {

class Relaxation {
  public:
    using Mask = std::uint16_t;

    // The houses and sums must outlive it.
    Relaxation(const FullHouses& full, const std::vector<Linear>& sums, int cell_count, int digit_count)
        : houses_(full.houses),
          house_digits_(full.digits),
          sums_(sums),
          digit_count_(digit_count),
          block_count_((digit_count + 3) / 4),
          place_of_(cell_count) {}

    // Strikes out what it can prove false, from masks that are propagated. False if they have no solution.
    bool narrow(Mask* masks, std::int64_t& work) {
        set_up(masks);
        const std::int64_t step_work =
            std::int64_t(block_count_) * (2 * open_.size() + members_.size()) + 2 * terms_.size();
        work += 8 * step_work;
        for (int step = 1; step <= kMostSteps; ++step) {
            const float error = block_count_ == 3 ? descend<3>(step) : descend<4>(step);
            work += step_work;
            if (error < kMet) break;
            if (step % 10) continue;
            work += 2 * step_work;
            if (!check_proof(masks)) return false;
        }
        return true;
    }

  private:
    static constexpr int kMostSteps = 400;
    static constexpr float kMet = 1e-4f;  // With less error than this, the equations can be met.

    struct alignas(16) Digits : std::array<float, 16> {};  // A number for each digit.

    struct OpenCell {
        Digits share, ahead, pull;  // How true each candidate is, where its momentum takes it, and its errors' pull.
        Digits is_open, offset;     // 1 for a candidate; and its distance from the mean of the candidates.
        float scale, moment, moment_pull, error;
        int cell;
    };

    // An equation for each digit of a house, or one for a sum. `scale` makes all equations count alike.
    struct HouseRow {
        Digits wanted, scale, error;
        int end;
    };
    struct SumRow {
        double wanted;
        float scale, error;
        int end;
    };
    struct Term {
        int place;
        float weight;
    };

    // In sixteenths, so that floats add it up exactly.
    static float mean_of(Mask mask) {
        int sum = 0;
        for (int place : Places(mask)) sum += place + 1;
        return std::round(16.f * sum / count_bits(mask)) / 16;
    }

    void set_up(const Mask* masks) {
        open_.clear(), house_rows_.clear(), sum_rows_.clear(), members_.clear(), terms_.clear();
        Cells crossing(place_of_.size());
        for (const Cells& house : houses_)
            for (int cell : house) ++crossing[cell];
        const float rate = 1.f / (1 + std::max(*std::max_element(crossing.begin(), crossing.end()), 2));
        for (int cell = 0; cell < int(place_of_.size()); ++cell) {
            place_of_[cell] = is_single(masks[cell]) ? -1 : int(open_.size());
            if (place_of_[cell] < 0) continue;
            OpenCell& open = open_.emplace_back();
            const float mean = mean_of(masks[cell]), even = 1.f / count_bits(masks[cell]);
            for (int place : Places(masks[cell]))
                open.is_open[place] = 1, open.offset[place] = place + 1 - mean,
                open.share[place] = open.ahead[place] = even;
            open.cell = cell, open.scale = rate * even;
        }
        for (const Cells& house : houses_) {
            HouseRow& row = house_rows_.emplace_back();
            Digits places{};
            for (int place : Places(house_digits_)) row.wanted[place] = 1;
            for (int cell : house) {
                if (place_of_[cell] < 0) {
                    row.wanted[lowest_place(masks[cell])] -= 1;
                    continue;
                }
                members_.push_back(place_of_[cell]);
                for (int digit = 0; digit < 16; ++digit) places[digit] += open_[members_.back()].is_open[digit];
            }
            for (int digit = 0; digit < 16; ++digit) row.scale[digit] = rate / std::max(places[digit], 1.f);
            row.end = int(members_.size());
        }
        Cells overlap(open_.size());
        for (const Linear& sum : sums_) {
            for (int cell : sum.cells)
                if (place_of_[cell] >= 0) ++overlap[place_of_[cell]];
        }
        for (const Linear& sum : sums_) {
            double wanted = double(sum.total), norm = 0;
            for (std::size_t at = 0; at < sum.cells.size(); ++at) {
                const int cell = sum.cells[at];
                const double weight = double(sum.weights[at]);
                wanted -= weight * mean_of(masks[cell]);
                if (place_of_[cell] < 0) continue;
                terms_.push_back({place_of_[cell], float(weight)});
                for (float offset : open_[place_of_[cell]].offset)
                    norm += weight * weight * offset * offset * overlap[place_of_[cell]];
            }
            sum_rows_.push_back({wanted, norm ? float(1.5 * rate / norm) : 0, 0, int(terms_.size())});
        }
    }

    // One step, with Nesterov's momentum. Returns the squared error before it.
    template <int kBlocks>
    float descend(int step) {
        typedef float Floats __attribute__((vector_size(16), aligned(4), may_alias));
        const auto blocks = [](Digits& digits) { return reinterpret_cast<Floats*>(digits.data()); };
        Floats squares{};
        float total = 0;
        for (OpenCell& open : open_) {
            Floats mass{}, moment{};
            for (int block = 0; block < kBlocks; ++block)
                mass += blocks(open.ahead)[block], moment += blocks(open.ahead)[block] * blocks(open.offset)[block];
            open.moment = moment[0] + moment[1] + moment[2] + moment[3], open.moment_pull = 0;
            open.error = open.scale * (1 - (mass[0] + mass[1] + mass[2] + mass[3]));
            for (int block = 0; block < kBlocks; ++block) blocks(open.pull)[block] = Floats{};
        }
        int start = 0;
        for (HouseRow& row : house_rows_) {
            Floats error[kBlocks];
            for (int block = 0; block < kBlocks; ++block) error[block] = blocks(row.wanted)[block];
            for (int at = start; at < row.end; ++at)
                for (int block = 0; block < kBlocks; ++block) error[block] -= blocks(open_[members_[at]].ahead)[block];
            for (int block = 0; block < kBlocks; ++block)
                squares += error[block] * error[block] * blocks(row.scale)[block],
                    blocks(row.error)[block] = error[block] *= blocks(row.scale)[block];
            for (; start < row.end; ++start)
                for (int block = 0; block < kBlocks; ++block)
                    blocks(open_[members_[start]].pull)[block] += error[block];
        }
        start = 0;
        for (SumRow& row : sum_rows_) {
            float error = float(row.wanted);
            for (int at = start; at < row.end; ++at) error -= terms_[at].weight * open_[terms_[at].place].moment;
            row.error = error * row.scale, total += error * row.error;
            for (; start < row.end; ++start) open_[terms_[start].place].moment_pull += terms_[start].weight * row.error;
        }
        const float momentum = std::min(0.98f, (step - 1.f) / (step + 2));
        for (OpenCell& open : open_) {
            for (int block = 0; block < kBlocks; ++block) {
                Floats share = blocks(open.ahead)[block] +
                               (blocks(open.pull)[block] + open.error + open.moment_pull * blocks(open.offset)[block]) *
                                   blocks(open.is_open)[block];
                share = share > 0 ? share : 0;
                blocks(open.ahead)[block] = share + momentum * (share - blocks(open.share)[block]),
                blocks(open.share)[block] = share;
            }
        }
        return total + squares[0] + squares[1] + squares[2] + squares[3];
    }

    // Every solution's candidates have pulls that add up to `wanted`. False if not even the highest do.
    bool check_proof(Mask* masks) {
        double wanted = 0, size = 0, reached = 0;
        for (const HouseRow& row : house_rows_) {
            for (int digit = 0; digit < digit_count_; ++digit)
                wanted += row.wanted[digit] * row.error[digit], size += std::abs(row.error[digit]);
        }
        for (const SumRow& row : sum_rows_) wanted += row.wanted * row.error, size += std::abs(row.wanted * row.error);
        const auto pull = [](const OpenCell& open, int place) {
            return open.pull[place] + open.moment_pull * open.offset[place];
        };
        for (OpenCell& open : open_) {
            open.error = -INFINITY;
            for (int place : Places(masks[open.cell])) open.error = std::max(open.error, pull(open, place));
            reached += open.error, size += std::abs(open.moment_pull) * digit_count_;
        }
        const double slack = reached - wanted + 1e-4 * size;
        if (slack < 0) return false;
        for (const OpenCell& open : open_) {
            for (int place : Places(masks[open.cell]))
                masks[open.cell] &= ~(Mask(open.error - pull(open, place) > slack) << place);
        }
        return true;
    }

    const std::vector<Cells>& houses_;
    Word house_digits_;
    const std::vector<Linear>& sums_;
    int digit_count_, block_count_;
    Cells place_of_, members_;  // Each cell's place in `open_`, or -1; and the places in each house.
    std::vector<OpenCell> open_;
    std::vector<HouseRow> house_rows_;
    std::vector<SumRow> sum_rows_;
    std::vector<Term> terms_;
};

}  // namespace nonet::engine
