#include "app/server/api/Router.h"
#include "models/domain/spec/JobFields.h"
#include "tests/support/Testing.h"

namespace ty::test {

/// The OpenAPI file and the manual say what the code does.
class ReferenceTest : public QObject {
    Q_OBJECT

    static DocumentNode at(DocumentNode node, const QStringList& keys)
    {
        for (const QString& key : keys)
            node = DocumentNode(node.value(key));
        return node;
    }

    static QStringList childrenOf(const DocumentNode& node, QString DocumentNode::* part)
    {
        QStringList parts;
        for (const DocumentNode& child : node.children)
            parts << child.*part;
        return parts;
    }

    DocumentNode m_openApi = must(parseDocument(readFile(sourcePath("resources/openapi.yaml"))));

private slots:
    void theOpenApiFileHasEveryRouteAndParameterAndNoOther()
    {
        QStringList described;
        for (const DocumentNode& path : m_openApi.value("paths").children) {
            for (const DocumentNode& operation : path.children) {
                QStringList parameters;
                for (DocumentNode parameter : operation.value("parameters").children) {
                    if (const QString reference = parameter.value("$ref").text; !reference.isEmpty())
                        parameter = at(m_openApi, reference.split('/').sliced(1));
                    if (parameter.value("in").text == "query")
                        parameters << parameter.value("name").text;
                }
                described << operation.key.toUpper() + ' ' + path.key + '?' + parameters.join('&');
            }
        }
        QStringList served;
        for (const server::Route& route : server::apiRoutes())
            served << route.method + ' ' + route.path + '?' + route.parameters.join('&');
        described.sort();
        served.sort();
        QCOMPARE(described, served);
    }

    void everyJobKeyAndCodeIsDescribed()
    {
        QStringList keys;
        const QString manual = readFile(sourcePath("docs/job-file.md"));
        for (const JobField& field : jobFields()) {
            keys << field.key;
            VERIFY_CONTAINS(manual, "| `" + field.key + "` |");
        }
        const DocumentNode schemas = at(m_openApi, {"components", "schemas"});
        QCOMPARE(childrenOf(at(schemas, {"JobSpec", "properties"}), &DocumentNode::key), keys);
        QCOMPARE(childrenOf(at(schemas, {"Status", "enum"}), &DocumentNode::text), allKeys<JobStatus>());
        QCOMPARE(childrenOf(at(schemas, {"ReasonCode", "examples"}), &DocumentNode::text), allKeys<ReasonCode>());
        for (const QString& code : allKeys<ReasonCode>().sliced(1))
            VERIFY_CONTAINS(readFile(sourcePath("docs/jobs.md")), '`' + code + '`');
    }
};

TY_TEST(ReferenceTest);

} // namespace ty::test

#include "ReferenceTest.moc"
