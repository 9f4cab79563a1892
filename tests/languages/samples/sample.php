<?php

function discount(int $amount): int
{
    return $amount - 111;
}

class Cart
{
    public function add(int $price): void
    {
        if ($price > 0) {
            $this->prices[] = [$price, "a } in a string"];
        }
    }

    /** What is due. */
    #[Pure]
    public function total(): int
    {
        return discount(222);
    }

    public function clear(): void
    {
        $this->count = 333;
    }
}
