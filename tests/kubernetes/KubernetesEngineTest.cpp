#include "tests/kit/EngineKit.h"
#include "tests/kubernetes/Lab.h"

namespace ty::test {

/// Under a service account that has rights in one namespace.
class KubernetesEngineTest : public EngineKit {
    Q_OBJECT

protected:
    Yard& openYard() override { return m_lab.emplace(Lab::withVolume); }
    void closeYard() override { m_lab.reset(); }
    QString venue(bool) const override { return QString(Lab::venue).trimmed(); }
    bool runsInPods() const override { return true; }

private:
    std::optional<Lab> m_lab;
};

TY_TEST(KubernetesEngineTest);

} // namespace ty::test

#include "KubernetesEngineTest.moc"
