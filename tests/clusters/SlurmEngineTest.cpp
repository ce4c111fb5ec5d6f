#include "tests/clusters/Hpc.h"
#include "tests/kit/EngineKit.h"

namespace ty::test {

/// Over ssh, as an ordinary user.
class SlurmEngineTest : public EngineKit {
    Q_OBJECT

protected:
    Yard& openYard() override { return m_hpc.emplace(); }
    void closeYard() override { m_hpc.reset(); }
    QString venue(bool isDistributed) const override
    {
        return isDistributed ? "cluster: hpc\nslurm: {nodes: 2}" : "cluster: hpc";
    }

private:
    std::optional<Hpc> m_hpc;
};

TY_TEST(SlurmEngineTest);

} // namespace ty::test

#include "SlurmEngineTest.moc"
