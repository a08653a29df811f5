// Where the answers come from, and the one way to ask.

import { browser } from "../browser/backend.js";
import { server } from "./server.js";

/** @import { Answers, Asking, Parameters, Problem } from "../types.js" */

export const backend = self.SITE ? browser : server;

/** A problem on its way to the user. */
export class Refused extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.code);
    this.problem = problem;
  }
}

/**
 * Gives the answer, or throws. Once the signal has stopped it, it gives none, so no late answer is ever acted on.
 * @template {keyof Answers} Route
 * @param {Route} route @param {Parameters} parameters @param {Asking} asking @returns {Promise<Answers[Route]>}
 */
export async function ask(route, parameters, asking = {}) {
  const reply = await backend.ask(route, parameters, asking);
  asking.signal?.throwIfAborted();
  if ("code" in reply) throw new Refused(reply);
  return reply;
}
