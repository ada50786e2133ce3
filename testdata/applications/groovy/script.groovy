import groovy.transform.Immutable

@Immutable class Order { String customer; BigDecimal amount }

def orders = (1..200).collect { new Order(['ann', 'bob', 'cy'][it % 3], it * 1.25) }
orders.groupBy { it.customer }.sort().each { name, own -> println "$name: ${own*.amount.sum()}" }

def fibonacci
fibonacci = { n -> n < 2 ? n as BigInteger : fibonacci(n - 1) + fibonacci(n - 2) }.memoize()
println fibonacci(60)

String.metaClass.shout = { delegate.toUpperCase() + '!' }
println(('quads are counted' =~ /\w+/).collect { it.shout() })
