using System;

namespace Shop;

public class Cart
{
    static int discount(int amount)
    {
        return amount - 111;
    }

    public void add(int price)
    {
        if (price > 0)
        {
            Console.WriteLine("a } in a string");
        }
    }

    /// <summary>What is due.</summary>
    [Obsolete]
    public int total()
    {
        return discount(222);
    }

    public void clear()
    {
        count = 333;
    }
}
