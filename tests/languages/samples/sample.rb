require "json"

class Cart
  def discount(amount)
    amount - 111
  end

  def add(price)
    if price > 0
      @prices << { price: price, tags: ["a } in a string"] }
    end
  end

  # What is due.
  def total
    discount(222)
  end

  def clear
    @count = 333
  end
end
