// The fault runs that are too long for the test suite: 1,000 killed calls and 1,000 raced ones.
import { killCalls, raceCalls } from "./faults.ts";

console.log("Kills:", await killCalls(1_000, Date.now() % 2 ** 31));
console.log("Races:", await raceCalls(50, 20));
