// Case classes, pattern matching, traits, implicits, lazy lists and the collections.
import scala.annotation.tailrec
import scala.util.Try

object Ledger {
  sealed trait Term
  case class Number(value: BigInt) extends Term
  case class Name(name: String) extends Term
  case class Apply(operator: Char, left: Term, right: Term) extends Term

  trait Monoid[A] { def empty: A; def combine(a: A, b: A): A }
  implicit object Sum extends Monoid[Long] {
    val empty = 0L
    def combine(a: Long, b: Long): Long = a + b
  }
  def total[A](all: Iterable[A])(implicit monoid: Monoid[A]): A = all.foldLeft(monoid.empty)(monoid.combine)

  def evaluate(term: Term, scope: Map[String, BigInt]): Either[String, BigInt] = term match {
    case Number(value) => Right(value)
    case Name(name) => scope.get(name).toRight(s"unknown $name")
    case Apply(operator, left, right) =>
      for {
        a <- evaluate(left, scope)
        b <- evaluate(right, scope)
        result <- Try(if (operator == '*') a * b else a / b).toEither.left.map(_.getMessage)
      } yield result
  }

  @tailrec def collatz(n: Long, steps: Long = 0): Long =
    if (n == 1) steps else collatz(if (n % 2 == 0) n / 2 else 3 * n + 1, steps + 1)

  lazy val fibonacci: LazyList[BigInt] = BigInt(0) #:: fibonacci.scanLeft(BigInt(1))(_ + _)

  def main(args: Array[String]): Unit = {
    val scope = Map("x" -> fibonacci(120), "zero" -> BigInt(0))
    for (term <- List(Apply('*', Name("x"), Number(3)), Apply('/', Number(1), Name("zero")), Name("y")))
      println(s"$term = ${evaluate(term, scope)}")
    val groups = (1 to 3000).toVector.map(n => collatz(n)).groupBy(_ / 50)
    groups.toSeq.sortBy(_._1).foreach { case (band, all) => println(f"$band%2d ${all.size}%5d ${total(all)}") }
    println("mississippi".sliding(2).toSet.toList.sorted.mkString("<", " ", ">"))
  }
}
