#include "models/core/Background.h"
#include "tests/support/Testing.h"

#include <QRandomGenerator>

namespace ty::test {

namespace {

/// Keeps the answer of a Deferred until the test gives it.
struct Latch {
    Deferred<int>::Done answer;

    Deferred<int> deferred()
    {
        return Deferred<int>([this](QObject*, const Deferred<int>::Done& done) { answer = done; });
    }
};

struct Trace {
    std::shared_ptr<int> heldByFrames = std::make_shared<int>();
    int stepsAfterWaits = 0;

    long frames() const { return heldByFrames.use_count() - 1; }
};

Async<int> nested(Owner owner, Latch& latch, Trace& trace, int depth)
{
    const std::shared_ptr<int> local = trace.heldByFrames;
    int sum = 0;
    if (depth > 0)
        sum = co_await nested(owner, latch, trace, depth - 1);
    sum += co_await latch.deferred().on(owner);
    ++trace.stepsAfterWaits;
    co_return sum;
}

Async<Result<int>> doubled(Owner owner, Result<int> input)
{
    const int value = CO_TRY(co_await Call<int>::of(input).on(owner));
    co_return 2 * value;
}

Async<> countWakeups(Owner owner, Wakeup& wakeup, int& count)
{
    for (;;) {
        co_await wakeup.next().on(owner);
        ++count;
    }
}

} // namespace

class AsyncTest : public QObject {
    Q_OBJECT

private slots:
    void aFlowEndsWithItsOwnerAtAnyStepAndLeavesNoFrame()
    {
        QRandomGenerator random(1);
        for (int round = 0; round < 200; ++round) {
            const int depth = random.bounded(6);
            const int answers = random.bounded(depth + 2);
            Latch latch;
            Trace trace;
            std::optional<int> sum;
            auto owner = std::make_unique<QObject>();
            defer([&](const Owner& own) {
                return nested(own, latch, trace, depth);
            }).then(owner.get(), [&sum](int result) { sum = result; });
            for (int i = 0; i < answers; ++i)
                std::exchange(latch.answer, nullptr)(1);
            QCOMPARE(trace.frames(), depth + 1 - answers);

            owner.reset();
            if (latch.answer) // An answer that comes too late.
                latch.answer(1);
            QCOMPARE(trace.frames(), 0);
            QCOMPARE(trace.stepsAfterWaits, answers);
            QCOMPARE(sum, answers > depth ? std::optional(answers) : std::nullopt);
        }
    }

    void aFlowWhoseOwnerIsGoneStartsNoWork()
    {
        Latch latch;
        Trace trace;
        spawn(deliver(nested({}, latch, trace, 2), {}, nullptr));
        QVERIFY(!latch.answer);
        QCOMPARE(trace.frames(), 0);
    }

    void aFailureSkipsTheRestOfAFlow()
    {
        QCOMPARE(must(defer([](const Owner& owner) { return doubled(owner, 21); }).wait()), 42);
        const Error error{ErrorCode::Invalid, "No."};
        QCOMPARE(refusalOf(defer([&](const Owner& owner) { return doubled(owner, error); }).wait()), "No.");
    }

    void backgroundWorkHearsThatItsOwnerIsGone()
    {
        const auto hasHeard = std::make_shared<std::atomic_bool>(false);
        const auto work = [hasHeard](const Cancelled& cancelled) {
            while (!cancelled)
                QThread::yieldCurrentThread();
            return hasHeard->exchange(true);
        };
        bool wasAnswered = false;
        auto owner = std::make_unique<QObject>();
        inBackground(work).then(owner.get(), [&wasAnswered](bool) { wasAnswered = true; });
        owner.reset();
        QThreadPool::globalInstance()->waitForDone();
        QCoreApplication::processEvents();
        QVERIFY(*hasHeard);
        QVERIFY(!wasAnswered);
    }

    void requestsInABurstWakeALoopOnce()
    {
        Wakeup wakeup;
        int count = 0;
        QObject owner;
        spawn(countWakeups(&owner, wakeup, count));
        for (int burst = 1; burst <= 2; ++burst) {
            wakeup.request();
            wakeup.request();
            QCOMPARE(count, burst - 1);
            WAIT_UNTIL(count > burst - 1);
            QCoreApplication::processEvents();
            QCOMPARE(count, burst);
        }
    }
};

TY_TEST(AsyncTest);

} // namespace ty::test

#include "AsyncTest.moc"
