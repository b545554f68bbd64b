// Tells a change from what two runs of one build would show.
import type { Both } from './sides.js';
import type { WeightChange } from './types.js';

/** The chance that sampling alone takes any figure of one family beyond its noise. */
const FALSE_ALARM_RATE = 0.01;

/** The weight of some stacks in one recording. */
export class Weight {
  constructor(
    readonly samples: number,
    readonly period: number,
    /** The sum of the squares of the periods, with the samples of one stack taken as equal. */
    readonly squares: number,
  ) {}

  /** What a typical sample stands for. Large periods count for more, as they do in a sum's error. */
  get step(): number {
    return this.period ? this.squares / this.period : 0;
  }
}

/** A `Weight` for each node or function, as columns. */
export class Weights {
  readonly samples: Float64Array;
  readonly period: Float64Array;
  readonly squares: Float64Array;

  constructor(length: number) {
    this.samples = new Float64Array(length);
    this.period = new Float64Array(length);
    this.squares = new Float64Array(length);
  }

  /** Adds the samples of one stack. */
  add(to: number, samples: number, period: number): void {
    this.samples[to] += samples;
    this.period[to] += period;
    this.squares[to] += period ** 2 / samples;
  }

  at(index: number): Weight {
    return new Weight(this.samples[index], this.period[index], this.squares[index]);
  }
}

/** Judges a family of figures, such as the self weights of all functions. */
export class NoiseTest {
  readonly #wholes: Both<Weight>;
  readonly #variation: number;
  readonly #logOdds: number;

  /** The more figures are tested, the further one has to move, by Bonferroni's correction. */
  constructor(wholes: Both<Weight>, variation: number, figures: number) {
    this.#wholes = wholes;
    this.#variation = variation;
    this.#logOdds = Math.log((2 * Math.max(figures, 1)) / FALSE_ALARM_RATE);
  }

  /**
   * If nothing changed, each sample fell to one recording or the other by chance, at odds that the
   * two rates set. Bernstein's inequality bounds the difference that this makes. Unlike a normal
   * approximation, it also holds for a few samples and for very different rates.
   */
  #noise(old: Weight, latest: Weight): number {
    const oldStep = Math.max(old.step, this.#wholes[0].step);
    const newStep = Math.max(latest.step, this.#wholes[1].step);
    const variance = old.period * newStep + latest.period * oldStep;
    const skew = (this.#logOdds * Math.max(oldStep, newStep)) / 3;
    const sampling = skew + Math.sqrt(skew ** 2 + 2 * this.#logOdds * variance);
    const rerun = this.#variation * Math.min(old.period, latest.period);
    return Math.sqrt(sampling ** 2 + rerun ** 2);
  }

  isNoise(old: Weight, latest: Weight): boolean {
    return Math.abs(latest.period - old.period) <= this.#noise(old, latest);
  }

  judge(old: Weight, latest: Weight): WeightChange {
    return {
      old: old.period,
      new: latest.period,
      change: latest.period - old.period,
      noise: Math.round(this.#noise(old, latest)),
      isNoise: this.isNoise(old, latest),
      oldSamples: old.samples,
      newSamples: latest.samples,
      oldShare: old.period / (this.#wholes[0].period || 1),
      newShare: latest.period / (this.#wholes[1].period || 1),
    };
  }
}
