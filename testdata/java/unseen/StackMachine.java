// args: 20
// bench-args: 2500

/** A small stack machine that runs a program which counts Collatz steps. */
public class StackMachine {
    enum Opcode { PUSH, LOAD, STORE, ADD, MULTIPLY, DIVIDE, REMAINDER, JUMP, JUMP_IF_ZERO, HALT }

    record Instruction(Opcode opcode, int operand) {}

    private final long[] stack = new long[16];
    private final long[] variables = new long[2];
    private int depth;

    private void push(long value) {
        stack[depth++] = value;
    }

    private long pop() {
        return stack[--depth];
    }

    long run(Instruction[] program, long input) {
        variables[0] = input;
        variables[1] = 0;
        int next = 0;
        while (true) {
            Instruction instruction = program[next++];
            switch (instruction.opcode()) {
                case PUSH -> push(instruction.operand());
                case LOAD -> push(variables[instruction.operand()]);
                case STORE -> variables[instruction.operand()] = pop();
                case ADD -> push(pop() + pop());
                case MULTIPLY -> push(pop() * pop());
                case DIVIDE -> push(pop() / instruction.operand());
                case REMAINDER -> push(pop() % instruction.operand());
                case JUMP -> next = instruction.operand();
                case JUMP_IF_ZERO -> next = pop() == 0 ? instruction.operand() : next;
                case HALT -> {
                    return variables[1];
                }
            }
        }
    }

    static Instruction[] assemble(String source) {
        String[] lines = source.split(";");
        Instruction[] program = new Instruction[lines.length];
        for (int i = 0; i < lines.length; i++) {
            String[] words = lines[i].split(" ");
            program[i] = new Instruction(Opcode.valueOf(words[0]), words.length > 1 ? Integer.parseInt(words[1]) : 0);
        }
        return program;
    }

    public static void main(String[] args) {
        Instruction[] program = assemble("LOAD 0;PUSH -1;ADD;JUMP_IF_ZERO 22;LOAD 1;PUSH 1;ADD;STORE 1;"
                + "LOAD 0;REMAINDER 2;JUMP_IF_ZERO 18;LOAD 0;PUSH 3;MULTIPLY;PUSH 1;ADD;STORE 0;JUMP 0;"
                + "LOAD 0;DIVIDE 2;STORE 0;JUMP 0;HALT");
        StackMachine machine = new StackMachine();
        long steps = 0;
        for (int input = Integer.parseInt(args[0]); input > 0; input--) {
            steps += machine.run(program, input);
        }
        System.out.println(steps);
    }
}
