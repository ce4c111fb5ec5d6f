// Exits with 0 if each temporary in a `co_await` expression is destroyed exactly once. g++ 12 destroys some twice
// (GCC bug 99576), which frees memory that is still in use.

#include <coroutine>

namespace {

int alive = 0;

struct Counted {
    Counted() { ++alive; }
    Counted(const Counted& /*other*/) { ++alive; }
    ~Counted() { --alive; }
};

struct Aggregate {
    Counted member;
};

struct Coroutine {
    struct promise_type {
        Coroutine get_return_object() { return {}; }
        std::suspend_never initial_suspend() { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
};

template <class Argument>
std::suspend_never take(Argument /*argument*/)
{
    return {};
}

Coroutine awaitWithTemporaries()
{
    const Counted captured;
    co_await take(Aggregate{Counted()});
    co_await take([captured] {});
}

} // namespace

int main()
{
    awaitWithTemporaries();
    return alive == 0 ? 0 : 1;
}
