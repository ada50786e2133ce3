// Closures, prototypes, arrays, regular expressions, JSON, generators and exceptions.
function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
print("fibonacci", fibonacci(20));

function primes(limit) {
    var composite = [], found = [];
    for (var i = 2; i <= limit; i++) {
        if (composite[i]) continue;
        found.push(i);
        for (var j = i * i; j <= limit; j += i) composite[j] = true;
    }
    return found;
}
print("primes", primes(20000).filter(p => p % 1000 == 1).map(p => p.toString(16)).join());

function Account(owner) { this.owner = owner; this.entries = []; }
Account.prototype.book = function (amount) {
    if (this.balance + amount < 0) throw new RangeError(this.owner + " is overdrawn");
    this.entries.push(amount);
};
Object.defineProperty(Account.prototype, "balance", {
    get: function () { return this.entries.reduce((a, b) => a + b, 0); }
});
var account = new Account("Ada"), refused = 0;
for (var k = 1; k < 300; k++) {
    try { account.book(k * 37 % 101 - 52.25); } catch (e) { refused += e instanceof RangeError; }
}
print("account", account.balance.toFixed(2), refused);

var counts = {};
"the quick brown fox jumps over the lazy dog and the quick cat ".repeat(50)
    .replace(/\b(\w)(\w*)\b/g, (all, first, rest) => first.toUpperCase() + rest)
    .trim().split(/\s+/).forEach(word => { counts[word] = (counts[word] || 0) + 1; });
var ranking = Object.keys(counts).sort((a, b) => counts[b] - counts[a] || (a < b ? -1 : 1));
print(JSON.stringify(JSON.parse(JSON.stringify({ top: ranking.slice(0, 3), counts: counts }))));

function* squares() { for (let i = 1; i < 9; i++) yield i * i; }
var remainders = new Set();
for (let square of squares()) remainders.add(square % 7);
print(Array.from(remainders), Math.sqrt(2), 1e21 / 3, parseInt("zz", 36), eval("6 * 7"));
