// Algorithms of known cost: `programs.js NAME N` runs one, and prints its result and its time.
const numbers = (count) => Array.from({ length: count }, (_, i) => (i * 48271) % 2147483647);

const programs = {
  hash: (n) => new Set(numbers(n)).size,
  pairs(n) {
    const items = numbers(n);
    let equal = 0;
    for (let i = 0; i < n; i++) for (let j = 0; j < i; j++) equal += items[i] % 64 === items[j] % 64;
    return equal;
  },
};

const start = performance.now();
const result = programs[process.argv[2]](Number(process.argv[3]));
console.log(`${result % 10} in ${((performance.now() - start) / 1000).toFixed(9)} s`);
