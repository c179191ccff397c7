"""Build the example files beside this script: python stimuli/build.py"""

import csv
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Font

# A constraining context, a neutral one, the sentence, the expected word and an unexpected one.
CHINESE_ITEMS = """
窗外的雨越下越大。|快到下班的时间了。|小陈从包里拿出【】就出门了。|雨伞|相机
电影八点就要开场了。|周末的商场里人很多。|他们赶紧去排队买【】和可乐。|爆米花|三明治
小林发烧两天还没有退。|小林今天起得很早。|妈妈决定带他去【】看一看。|医院|公园
奶奶看不清报上的小字。|奶奶吃完饭回到房间。|她让孙子把【】拿过来。|眼镜|毛衣
老周走到家门口却进不去。|老周晚上九点才到家。|他发现自己把【】忘在单位了。|钥匙|外套
这个字全班都不认识。|下午第一节课刚开始。|老师让班长去拿【】过来。|字典|粉笔
整栋楼突然停电了。|一家人刚吃完晚饭。|爸爸从柜子里找出【】放在桌上。|蜡烛|照片
明天是小雨的十岁生日。|明天小雨不用去上学。|姑姑给她买了【】和水果。|蛋糕|牛奶
小赵写完信，装进了信封。|小赵办完事，走在街上。|他又去买了几张【】才回家。|邮票|海报
熬夜之后，李姐困得直点头。|开完会，李姐回到座位上。|同事给她端来一杯【】放在手边。|咖啡|果汁
前面的路被洪水冲断了。|他们一早就离开了县城。|大家只好改坐【】去对岸。|小船|汽车
吃完饭，服务员送来了账单。|吃完饭，大家还在聊天。|王先生从口袋里掏出【】看了看。|钱包|名片
小孙下个月要去法国留学。|小孙下个月就要毕业了。|她这几天正忙着办【】的手续。|签证|贷款
球赛的最后一分钟有人犯规。|操场上围了不少学生。|大家都看着那位【】走了过来。|裁判|校长
外面的气温降到了零下十度。|外面有人在叫小杰的名字。|他穿上【】才走出房间。|棉衣|衬衫
教室里闷热得让人受不了。|教室里只剩下几个人。|班长起身打开了【】又坐下来。|窗户|电脑
他们在山里迷了路。|他们在山下歇了一会儿。|队长从背包里取出【】仔细地看。|地图|手表
弟弟把作业上的字写错了。|弟弟放学后待在房间里。|他跑来向我借【】用一下。|橡皮|剪刀
小吴的头发已经盖住了耳朵。|小吴这个星期六没有安排。|他打算去一趟【】再回宿舍。|理发店|图书馆
河里的鱼终于上钩了。|太阳慢慢落到了山后。|爷爷连忙提起【】往后退。|鱼竿|水桶
客人的汤已经端上来了。|客人已经在窗边坐下了。|服务员又送来一把【】放在旁边。|勺子|椅子
孩子们最想看熊猫和老虎。|孩子们终于盼到了假期。|父母答应带他们去【】玩一天。|动物园|博物馆
小刘的手机只剩百分之一的电。|小刘在办公室里转了一圈。|他到处找人借【】却没借到。|充电器|自行车
马路对面的仓库冒起了浓烟。|马路对面新开了一家商店。|不一会儿就有几辆【】开了过来。|消防车|出租车
"""
CHINESE_FILLERS = """
春天到了。|河边的柳树都发芽了。
火车晚点了半个小时。|站台上的旅客越来越多。
这家面馆开了二十年。|老板认识每一位常客。
期末考试结束了。|同学们陆续离开了学校。
邻居养了一只小猫。|它每天都在阳台上晒太阳。
公司搬到了城东。|张经理每天要多坐三站地铁。
昨夜下了一场大雪。|院子里的小路全看不见了。
哥哥最近迷上了做菜。|他做的红烧肉味道很不错。
村里新修了一座桥。|孩子们上学方便多了。
会议原定在上午举行。|后来时间改到了下午三点。
表姐在银行工作。|月底是她最忙的时候。
图书馆今天提前关门。|我只好把书带回宿舍看。
山上的苹果熟了。|果农们一大早就忙了起来。
小区门口正在修路。|进出的车辆都得绕行。
爸爸喜欢早起锻炼。|他每天绕着湖跑两圈。
新来的老师很年轻。|大家很快就和她熟悉了。
海边的风很大。|游客们都回旅馆休息了。
这本小说一共有三卷。|我花了一个月才读完。
市场里的蔬菜很新鲜。|阿姨挑了几根黄瓜。
乐队排练了整个下午。|晚上的演出十分顺利。
叔叔刚从南方回来。|他给每个人都带了礼物。
天还没有亮。|早点铺里已经坐满了人。
妹妹正在学画画。|墙上贴满了她的作品。
比赛因为大风推迟了。|运动员们留在室内训练。
"""
# The subordinate clause, the ambiguous noun phrase, the disambiguating verb, and two more regions.
ENGLISH_ITEMS = """
While the tourists watched|the old lighthouse|vanished|behind a bank|of fog.
After the students left|the lecture hall|filled|with parents|and guests.
As the gardener watered|the tall sunflowers|swayed|in the warm|evening wind.
While the editor read|the long manuscript|slid|off the edge|of her desk.
When the sailors attacked|the small harbor|emptied|within a few|short minutes.
As the child painted|the wooden fence|creaked|under the weight|of the snow.
While the farmer plowed|the lower field|flooded|from the broken|drainage pipe.
After the choir sang|the final hymn|echoed|through the empty|stone church.
When the pilot landed|the cargo plane|skidded|across the icy|northern runway.
While the waiter cleaned|the corner table|wobbled|on its one|short leg.
As the twins ate|the birthday cake|melted|in the hot|summer sun.
After the lawyer called|the key witness|changed|her story|once again.
While the mechanic drove|the rusty truck|rattled|along the narrow|dirt road.
When the crowd cheered|the young runner|sprinted|toward the distant|finish line.
As the baker mixed|the sticky dough|spilled|over the side|of the bowl.
While the author wrote|the last chapter|grew|longer than all|the others.
"""


def entries(block: str) -> list[list[str]]:
    return [line.split("|") for line in block.strip().splitlines()]


def chinese_rows() -> list[list[object]]:
    rows: list[list[object]] = [["item", "type", "constraint", "expectancy", "context", "sentence"]]
    for item, (high, low, frame, *words) in enumerate(entries(CHINESE_ITEMS), 1):
        for constraint, context in (("high", high), ("low", low)):
            for expectancy, word in zip(("expected", "unexpected"), words, strict=True):
                sentence = frame.replace("【】", f"【{word}】")
                rows.append([item, "experimental", constraint, expectancy, context, sentence])
    for item, (context, sentence) in enumerate(entries(CHINESE_FILLERS), 101):
        rows.append([item, "filler", None, None, context, sentence])
    return rows


def english_rows() -> list[list[object]]:
    rows: list[list[object]] = [["item", "condition", "sentence"]]
    for item, (clause, noun, verb, *rest) in enumerate(entries(ENGLISH_ITEMS), 1):
        for condition, comma in (("ambiguous", ""), ("comma", ",")):
            rows.append([item, condition, " / ".join([clause + comma, noun, f"[[{verb}]]", *rest])])
    return rows


def save_workbook(path: Path, rows: list[list[object]], widths: list[int]) -> None:
    workbook = Workbook()
    sheet = workbook.active
    sheet.title = "stimuli"
    for row in rows:
        sheet.append(row)
    for cell, width in zip(sheet[1], widths, strict=True):
        cell.font = Font(name="Calibri", size=11, bold=True)
        sheet.column_dimensions[cell.column_letter].width = width
    sheet.freeze_panes = "A2"
    workbook.save(path)


def build(folder: Path) -> None:
    save_workbook(folder / "chinese_2x2.xlsx", chinese_rows(), [7, 14, 12, 13, 32, 44])
    save_workbook(folder / "english_garden_path.xlsx", english_rows(), [7, 12, 90])
    with (folder / "chinese_2x2.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(chinese_rows())


if __name__ == "__main__":
    build(Path(__file__).parent)
