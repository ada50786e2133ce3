// A small language, with a lexer, a parser that builds trees, and a tree walker.
class CalculatorParser extends Parser;
options { k = 2; buildAST = true; }
tokens { BLOCK; CALL; NEGATE; }

program : (function | statement)* EOF! ;
function : "def"^ NAME LPAREN! (NAME (COMMA! NAME)*)? RPAREN! block ;
block : LBRACE! (statement)* RBRACE! { #block = #([BLOCK, "block"], #block); } ;
statement
    : (NAME ASSIGN) => NAME ASSIGN^ expression SEMI!
    | "if"^ LPAREN! expression RPAREN! block (options { greedy = true; } : "else"! block)?
    | "while"^ LPAREN! expression RPAREN! block
    | "return"^ expression SEMI!
    | expression SEMI!
    ;
    exception catch [RecognitionException error] { reportError(error); consumeUntil(SEMI); }
expression : sum ((LESS^ | EQUAL^) sum)? ;
sum : product ((PLUS^ | MINUS^) product)* ;
product : unary ((STAR^ | SLASH^) unary)* ;
unary : sign:MINUS^ { #sign.setType(NEGATE); } unary | atom ;
atom
    : NAME LPAREN! (expression (COMMA! expression)*)? RPAREN! { #atom = #([CALL, "call"], #atom); }
    | NAME
    | NUMBER
    | STRING
    | LPAREN! expression RPAREN!
    ;

class CalculatorLexer extends Lexer;
options { k = 2; testLiterals = false; charVocabulary = '\u0003'..'\u00ff'; }

SPACE : (' ' | '\t' | '\r' | '\n' { newline(); }) { $setType(Token.SKIP); } ;
COMMENT : "//" (~'\n')* { $setType(Token.SKIP); } ;
LPAREN : '(' ;
RPAREN : ')' ;
LBRACE : '{' ;
RBRACE : '}' ;
COMMA : ',' ;
SEMI : ';' ;
ASSIGN : '=' ;
EQUAL : "==" ;
LESS : '<' ;
PLUS : '+' ;
MINUS : '-' ;
STAR : '*' ;
SLASH : '/' ;
NUMBER : (DIGIT)+ ('.' (DIGIT)+)? ;
STRING : '"'! ('\\' . | ~('"' | '\\'))* '"'! ;
NAME options { testLiterals = true; } : ('a'..'z' | 'A'..'Z' | '_') ('a'..'z' | 'A'..'Z' | '_' | DIGIT)* ;
protected DIGIT : '0'..'9' ;

class CalculatorWalker extends TreeParser;

value returns [double result = 0] { double left, right; }
    : #(PLUS left = value right = value) { result = left + right; }
    | #(MINUS left = value right = value) { result = left - right; }
    | #(STAR left = value right = value) { result = left * right; }
    | #(SLASH left = value right = value) { result = left / right; }
    | #(NEGATE left = value) { result = -left; }
    | number:NUMBER { result = Double.parseDouble(number.getText()); }
    ;
