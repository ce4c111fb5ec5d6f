#include "app/server/engines/local/ForcedEnd.h"

#include "models/core/Text.h"

#include <QFileInfo>

namespace ty::server {

ForcedEnd::ForcedEnd(const TaskFolder& folder, Duration grace)
    : m_jobFolder(fromUtf8(folder.attempts()).section('/', 0, -2)), m_graceEnd(grace)
{
    m_helper.setProgram(folder.owner->runnerCommand().first());
    m_pause.setSingleShot(true);
    m_pause.callOnTimeout(this, &ForcedEnd::proceed);
    m_pause.start(0);
    connect(&m_helper, &QProcess::finished, &m_pause, [this](int exitCode) {
        if (exitCode == 0)
            emit done();
        else
            m_pause.start(std::chrono::seconds(1));
    });
}

void ForcedEnd::proceed()
{
    if (!QFileInfo::exists(m_jobFolder)) { // Nothing is left that could name a process.
        emit done();
        return;
    }
    m_helper.setArguments({"--end", m_jobFolder, m_graceEnd.hasExpired() ? "kill" : "term"});
    m_helper.start();
}

} // namespace ty::server
