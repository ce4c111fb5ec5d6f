#include "tests/kit/EngineKit.h"

namespace ty::test {

class LocalEngineTest : public EngineKit {
    Q_OBJECT

protected:
    Yard& openYard() override { return m_yard.emplace("0, 0, 0, 16384, Tesla V100\n1, 0, 0, 16384, Tesla V100\n"); }
    void closeYard() override { m_yard.reset(); }
    QString venue(bool) const override { return "cluster: local"; }

private:
    std::optional<Yard> m_yard;
};

TY_TEST(LocalEngineTest);

} // namespace ty::test

#include "LocalEngineTest.moc"
