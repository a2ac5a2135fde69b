import java.util.Scanner;

class Main {
    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        int count = input.nextInt(), best = 0, largest = -1000000001;
        for (int position = 1; position <= count; position++) {
            System.out.println("? " + position);
            int number = input.nextInt();
            if (number > largest) {
                largest = number;
                best = position;
            }
        }
        System.out.println("! " + best);
    }
}
