// args: 8 6
// bench-args: 330 6
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;

/** Builds a maze with disjoint sets, and solves it breadth first. */
public class Mazes {
    static class Room {
        final List<Room> doors = new ArrayList<>();
        Room leader = this;
        int rank;
        int distance = -1;

        Room find() {
            Room room = this;
            while (room.leader != room) {
                room.leader = room.leader.leader;
                room = room.leader;
            }
            return room;
        }

        boolean join(Room other) {
            Room mine = find();
            Room theirs = other.find();
            if (mine == theirs) {
                return false;
            }
            if (mine.rank < theirs.rank) {
                mine.leader = theirs;
            } else {
                theirs.leader = mine;
                mine.rank = Math.max(mine.rank, theirs.rank + 1);
            }
            return true;
        }
    }

    record Wall(Room one, Room other) {}

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        Room[][] rooms = new Room[size][size];
        List<Wall> walls = new ArrayList<>();
        for (int y = 0; y < size; y++) {
            for (int x = 0; x < size; x++) {
                rooms[y][x] = new Room();
                if (x > 0) {
                    walls.add(new Wall(rooms[y][x], rooms[y][x - 1]));
                }
                if (y > 0) {
                    walls.add(new Wall(rooms[y][x], rooms[y - 1][x]));
                }
            }
        }
        Collections.shuffle(walls, new Random(Long.parseLong(args[1])));
        for (Wall wall : walls) {
            if (wall.one().join(wall.other())) {
                wall.one().doors.add(wall.other());
                wall.other().doors.add(wall.one());
            }
        }
        Queue<Room> frontier = new ArrayDeque<>();
        rooms[0][0].distance = 0;
        frontier.add(rooms[0][0]);
        while (!frontier.isEmpty()) {
            Room room = frontier.remove();
            for (Room next : room.doors) {
                if (next.distance < 0) {
                    next.distance = room.distance + 1;
                    frontier.add(next);
                }
            }
        }
        System.out.println(rooms[size - 1][size - 1].distance);
    }
}
