#pragma once

#include "models/client/api/Api.h"

#include <QSize>

class QWebSocket;

namespace ty {

/// A shell or a command inside a running job.
class TerminalLink : public QObject {
    Q_OBJECT
public:
    /// Raw leaves secrets unmasked where there is no terminal, since a file or a protocol must arrive as it is.
    enum class Masking { Masked, Raw };

    /// With an empty `size` there is no terminal, and the three streams stay apart. An empty command is a shell, and an
    /// empty task the first.
    TerminalLink(const Api& api, const QString& job, const QString& task, const QStringList& command, QSize size,
                 QObject* parent = nullptr, Masking masking = Masking::Masked);
    ~TerminalLink() override;

    void write(const QByteArray& bytes);
    void endInput();
    void resize(QSize size);
    /// Whether the sender should wait for drained().
    bool isCongested() const;

signals:
    void output(const QByteArray& bytes);
    void errorOutput(const QByteArray& bytes);
    void drained();
    /// With the exit code. Comes exactly once.
    void ended(const ty::Result<int>& outcome);

private:
    void send(TerminalChannel channel, const QByteArray& bytes);
    void explainRefusal(const ServerLocator& locator, const ApiRequest& request);
    void receive(const QByteArray& message);
    void end(const Result<int>& outcome);

    QWebSocket* m_socket;
    std::optional<Transport> m_asking;
    QByteArrayList m_early; ///< Messages from before the socket was open.
    bool m_isOpen = false;
    bool m_hasEnded = false;
};

} // namespace ty
