// Data and sealed classes, sequences, delegation, extension functions and null safety.
sealed interface Event

data class Delivery(val item: String, val count: Int) : Event

data class Sale(val item: String, val count: Int, val price: Double = 2.5) : Event

data object Audit : Event

class Inventory {
    val stock = sortedMapOf<String, Int>()
    var revenue = 0.0
        private set

    operator fun plusAssign(event: Event) {
        when (event) {
            is Delivery -> stock.merge(event.item, event.count, Int::plus)
            is Sale -> {
                val left = (stock[event.item] ?: 0) - event.count
                require(left >= 0) { "out of ${event.item}" }
                stock[event.item] = left
                revenue += event.count * event.price
            }
            Audit -> check(stock.values.all { it >= 0 })
        }
    }
}

val items by lazy { "apple, pear, plum, fig, lime".split(Regex(",\\s*")) }

fun events() = sequence {
    for (n in generateSequence(7) { (it * 1103 + 12345) % 65521 }) {
        val item = items[n % items.size]
        yield(if (n % 50 == 0) Audit else if (n % 2 == 0) Delivery(item, n % 9) else Sale(item, n % 11))
    }
}

fun String.title() = replaceFirstChar { it.uppercase() }

fun main() {
    val inventory = Inventory()
    val refusals = events().take(5000).mapNotNull { runCatching { inventory += it }.exceptionOrNull()?.message }
    println(refusals.groupingBy { it }.eachCount().toSortedMap())
    for ((item, count) in inventory.stock) println("${item.title().padEnd(8)}$count")
    println(inventory.revenue)
    println(events().filterIsInstance<Sale>().map { it.copy(price = 1.0) }.chunked(2).first())
}
