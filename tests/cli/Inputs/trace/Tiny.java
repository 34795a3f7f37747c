public class Tiny {
  static float small = 1e-30f;

  public static void main(String[] arguments) {
    try {
      System.out.println(1 / arguments.length);
    } catch (ArithmeticException error) {
      System.out.println("caught");
    }
    System.out.println(small * 1e-10f);
  }
}
