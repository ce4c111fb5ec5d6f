#include "models/domain/spec/Webhook.h"

#include "models/core/Limits.h"
#include "models/core/Text.h"

#include <QUrl>

namespace ty {

std::optional<QString> webhookUrlError(const QString& url)
{
    const QUrl parsed(url);
    if (!parsed.isValid() || parsed.host().isEmpty() || (parsed.scheme() != "http" && parsed.scheme() != "https"))
        return Tr::tr("Give the receiver's address, such as https://example.org/hook.");
    if (!parsed.userInfo().isEmpty())
        return Tr::tr("Leave the user and the password out of the address. Deliveries are signed instead.");
    return std::nullopt;
}

QList<FieldError> checkWebhooks(const QList<Webhook>& webhooks)
{
    if (webhooks.size() > limits::webhooks)
        return {{"webhooks", Tr::tr("A job may have %1 webhooks at most.").arg(limits::webhooks)}};
    QList<FieldError> errors;
    for (qsizetype i = 0; i < webhooks.size(); ++i) {
        if (const std::optional<QString> error = webhookUrlError(webhooks[i].url))
            errors << FieldError{QString("webhooks[%1].url").arg(i), *error};
    }
    return errors;
}

} // namespace ty
